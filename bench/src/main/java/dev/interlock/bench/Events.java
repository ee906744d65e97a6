package dev.interlock.bench;

import dev.interlock.api.EventHandler;
import dev.interlock.api.InterlockException;
import dev.interlock.api.NodeStoppedException;
import dev.interlock.api.Session;

/** A handler for which any failure ends the benchmark. */
interface Events extends EventHandler {
    Events NONE = new Events() {};

    @Override
    default void onGranted(Session session, long token) {}

    @Override
    default void onFailed(Session session, long token, InterlockException failure) {
        throw failure;
    }

    @Override
    default void onNodeStopped(NodeStoppedException cause) {
        throw cause;
    }
}
