package dev.interlock.verbs;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.ffm.verbs.Verbs;
import dev.interlock.ffm.verbs.ibv_ah_attr;
import dev.interlock.ffm.verbs.ibv_global_route;
import dev.interlock.ffm.verbs.ibv_qp;
import dev.interlock.ffm.verbs.ibv_qp_attr;
import dev.interlock.ffm.verbs.ibv_qp_cap;
import dev.interlock.ffm.verbs.ibv_qp_init_attr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A reliable-connected queue pair. Receives may be posted from the start, and sends after {@link #connect}. */
final class QueuePair {
    private static final byte HOP_LIMIT = 64;

    /** A receiver with no buffer left tells the sender to try again in 0.64 ms, and 7 tries means for ever. */
    private static final byte NOT_READY_TIMER = 12;

    private static final byte NOT_READY_RETRIES = 7;

    /** A packet is sent again after 4.096 µs × 2^16, or 268 ms, so a dead link is given up in about two seconds. */
    private static final byte ACKNOWLEDGEMENT_TIMEOUT = 16;

    /** Not 7, which Soft-RoCE takes to mean for ever here too. */
    private static final byte RETRIES = 6;

    private final DevicePort port;
    private final MemorySegment handle;

    QueuePair(Device device, CompletionQueue completions, Resources owner) {
        port = device.port();
        MemorySegment wanted = ibv_qp_init_attr.allocate(Arena.ofAuto());
        ibv_qp_init_attr.qp_type(wanted, Verbs.IBV_QPT_RC());
        ibv_qp_init_attr.send_cq(wanted, completions.handle());
        ibv_qp_init_attr.recv_cq(wanted, completions.handle());
        MemorySegment sizes = ibv_qp_init_attr.cap(wanted);
        ibv_qp_cap.max_send_wr(sizes, SendQueue.SLOTS);
        ibv_qp_cap.max_recv_wr(sizes, ReceiveQueue.SLOTS);
        ibv_qp_cap.max_send_sge(sizes, 1);
        ibv_qp_cap.max_recv_sge(sizes, 1);
        ibv_qp_cap.max_inline_data(sizes, Channel.MESSAGE_BYTES);
        handle = Setup.create(
                "a queue pair with " + Channel.MESSAGE_BYTES + " bytes of inline data",
                Verbs.ibv_create_qp$address(),
                Verbs.ibv_create_qp$descriptor(),
                device.domain(),
                wanted);
        // Once this has run, the peer can write no frame of ours through this queue pair, and none is read for it.
        owner.onClose(() -> Verbs.ibv_destroy_qp(handle));
        initialize();
    }

    long address() {
        return handle.address();
    }

    int number() {
        return ibv_qp.qp_num(handle);
    }

    void connect(Address local, Address remote) {
        if (local.roce() != remote.roce()) {
            throw new TransportUnavailableException("one node is on RoCE and the other on InfiniBand");
        }
        startReceiving(remote);
        startSending(local);
    }

    private void initialize() {
        MemorySegment attributes = attributes(Verbs.IBV_QPS_INIT());
        ibv_qp_attr.port_num(attributes, port.number());
        ibv_qp_attr.qp_access_flags(attributes, Verbs.IBV_ACCESS_REMOTE_WRITE());
        modify(
                "initialize a queue pair",
                attributes,
                Verbs.IBV_QP_PKEY_INDEX() | Verbs.IBV_QP_PORT() | Verbs.IBV_QP_ACCESS_FLAGS());
    }

    private void startReceiving(Address remote) {
        MemorySegment attributes = attributes(Verbs.IBV_QPS_RTR());
        ibv_qp_attr.path_mtu(attributes, Math.min(port.mtu(), remote.mtu()));
        ibv_qp_attr.dest_qp_num(attributes, remote.queuePair());
        ibv_qp_attr.rq_psn(attributes, remote.firstPacket());
        ibv_qp_attr.min_rnr_timer(attributes, NOT_READY_TIMER);
        describePath(ibv_qp_attr.ah_attr(attributes), remote);
        modify(
                "find a path to " + remote.gid().getHostAddress(),
                attributes,
                Verbs.IBV_QP_AV()
                        | Verbs.IBV_QP_PATH_MTU()
                        | Verbs.IBV_QP_DEST_QPN()
                        | Verbs.IBV_QP_RQ_PSN()
                        | Verbs.IBV_QP_MAX_DEST_RD_ATOMIC()
                        | Verbs.IBV_QP_MIN_RNR_TIMER());
    }

    private void describePath(MemorySegment path, Address remote) {
        ibv_ah_attr.port_num(path, port.number());
        ibv_ah_attr.dlid(path, remote.lid());
        if (port.roce()) {
            ibv_ah_attr.is_global(path, (byte) 1);
            MemorySegment route = ibv_ah_attr.grh(path);
            ibv_global_route.dgid(route, MemorySegment.ofArray(Gids.toBytes(remote.gid())));
            ibv_global_route.sgid_index(route, (byte) port.gidIndex());
            ibv_global_route.hop_limit(route, HOP_LIMIT);
        }
    }

    private void startSending(Address local) {
        MemorySegment attributes = attributes(Verbs.IBV_QPS_RTS());
        ibv_qp_attr.sq_psn(attributes, local.firstPacket());
        ibv_qp_attr.timeout(attributes, ACKNOWLEDGEMENT_TIMEOUT);
        ibv_qp_attr.retry_cnt(attributes, RETRIES);
        ibv_qp_attr.rnr_retry(attributes, NOT_READY_RETRIES);
        modify(
                "start a queue pair",
                attributes,
                Verbs.IBV_QP_SQ_PSN()
                        | Verbs.IBV_QP_TIMEOUT()
                        | Verbs.IBV_QP_RETRY_CNT()
                        | Verbs.IBV_QP_RNR_RETRY()
                        | Verbs.IBV_QP_MAX_QP_RD_ATOMIC());
    }

    private static MemorySegment attributes(int state) {
        MemorySegment attributes = ibv_qp_attr.allocate(Arena.ofAuto());
        ibv_qp_attr.qp_state(attributes, state);
        return attributes;
    }

    private void modify(String action, MemorySegment attributes, int mask) {
        Setup.check(action, Verbs.ibv_modify_qp(handle, attributes, Verbs.IBV_QP_STATE() | mask));
    }
}
