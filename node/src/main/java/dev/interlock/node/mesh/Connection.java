package dev.interlock.node.mesh;

import dev.interlock.node.TransportChoice;
import dev.interlock.shm.Socket;

/**
 * A socket to a declared peer that has proved the secret and has the same terms.
 *
 * @param transport the setting that the pair has agreed on
 * @param lastEpoch the last epoch that the peer served in
 */
record Connection(Socket socket, int peerId, int lane, TransportChoice transport, int lastEpoch) {}
