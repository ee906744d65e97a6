import org.jspecify.annotations.NullMarked;

/** Messages and blocks over TCP. */
@NullMarked
module dev.interlock.tcp {
    requires transitive dev.interlock.engine;

    exports dev.interlock.tcp;
}
