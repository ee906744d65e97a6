import org.jspecify.annotations.NullMarked;

/** The transport over libibverbs, for RoCE v2 and InfiniBand. */
@NullMarked
module dev.interlock.verbs {
    requires dev.interlock.ffm;
    requires transitive dev.interlock.engine;

    exports dev.interlock.verbs;
}
