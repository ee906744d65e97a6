package dev.interlock.api;

/** Where an event loop learns the outcomes of its sessions' non-blocking calls. One thread at a time polls it or makes such calls. */
public interface EventQueue {
    /**
     * Moves the node's messages along, then hands a bounded number of events to {@code handler}. It never blocks. What
     * the handler's own calls send goes out as one batch when the poll ends.
     *
     * @return the number of events
     */
    int poll(EventHandler handler);

    /** As {@link #poll(EventHandler)}, but waits up to {@code timeoutNs} for the first event, or for an interrupt. */
    int poll(EventHandler handler, long timeoutNs);
}
