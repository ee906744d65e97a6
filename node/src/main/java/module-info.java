import org.jspecify.annotations.NullMarked;

/** Configuration and wiring: {@link dev.interlock.node.Interlock#start} gives a running node. */
@NullMarked
module dev.interlock.node {
    requires dev.interlock.ffm;
    requires dev.interlock.shmtransport;
    requires dev.interlock.tcp;
    requires dev.interlock.verbs;
    requires transitive dev.interlock.engine;

    exports dev.interlock.node;
}
