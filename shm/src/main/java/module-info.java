import org.jspecify.annotations.NullMarked;

/** Off-heap building blocks and the system calls under them. */
@NullMarked
module dev.interlock.shm {
    requires dev.interlock.ffm;
    requires transitive org.agrona;
    requires transitive org.jspecify;

    exports dev.interlock.shm;
}
