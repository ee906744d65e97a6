package dev.interlock.cli.demo;

/** What the {@link Demo} tells every {@link DemoNode}. It waits for all the answers before the next order. */
enum Order {
    /** Set the tellers to work. There is no answer. */
    START,
    /** Answer with the number of transfers so far. */
    COUNT,
    /** Stop the tellers, and answer with their {@link Tally}. */
    STOP,
    /** Answer with the {@link Ledger} that the blocks show on this node. */
    READ
}
