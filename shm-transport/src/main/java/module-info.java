import org.jspecify.annotations.NullMarked;

/** Messages and blocks through memory that processes on one host share. */
@NullMarked
module dev.interlock.shmtransport {
    requires transitive dev.interlock.engine;

    exports dev.interlock.shmtransport;
}
