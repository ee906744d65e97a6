/** jextract's bindings to libibverbs and to a few calls of libc, for x86-64 Linux. */
module dev.interlock.ffm {
    exports dev.interlock.ffm.libc;
    exports dev.interlock.ffm.verbs;
}
