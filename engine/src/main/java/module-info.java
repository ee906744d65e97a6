import org.jspecify.annotations.NullMarked;

/** The API, the plug-in interfaces and the protocols. */
@NullMarked
module dev.interlock.engine {
    requires transitive dev.interlock.shm;
    requires transitive org.agrona;
    requires transitive org.jspecify;

    exports dev.interlock.api;
    exports dev.interlock.engine.spi;
    exports dev.interlock.engine to
            dev.interlock.node,
            dev.interlock.testkit;
    exports dev.interlock.engine.codec to
            dev.interlock.testkit;
}
