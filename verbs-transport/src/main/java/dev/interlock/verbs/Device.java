package dev.interlock.verbs;

import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.ffm.libc.LibC;
import dev.interlock.ffm.libc.rlimit;
import dev.interlock.ffm.verbs.Verbs;
import dev.interlock.ffm.verbs.ibv_context;
import dev.interlock.ffm.verbs.ibv_mr;
import dev.interlock.shm.Errno;
import dev.interlock.shm.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;

/** An open device, with the port that a node uses and one protection domain. */
record Device(DevicePort port, MemorySegment context, MemorySegment domain) {
    /** Room for the queues and receive buffers of about 100 channels. */
    private static final long HEADROOM_KIB = 16 * 1024;

    /** How our device, and a peer's, name some registered memory. */
    record Keys(int local, int remote) {}

    static Device open(InetAddress address, Resources owner) {
        try (DeviceList devices = new DeviceList()) {
            DevicePort port = DevicePort.choose(devices.ports(), address);
            MemorySegment context = devices.open(port.device());
            owner.onClose(() -> Verbs.ibv_close_device(context));
            MemorySegment domain = Setup.create(
                    "a protection domain", Verbs.ibv_alloc_pd$address(), Verbs.ibv_alloc_pd$descriptor(), context);
            owner.onClose(() -> Verbs.ibv_dealloc_pd(domain));
            return new Device(port, context, domain);
        }
    }

    /** The driver's function pointers. */
    MemorySegment operations() {
        return ibv_context.ops(context);
    }

    /**
     * Locks a region in memory and gives the device access to it.
     *
     * @param lockedBytes what the node needs to lock in all, for the error message
     */
    Keys register(Region region, int access, long lockedBytes, Resources owner) {
        Errno errno = new Errno();
        MemorySegment handle = Setup.call(
                errno,
                Verbs.ibv_reg_mr$address(),
                Verbs.ibv_reg_mr$descriptor(),
                domain,
                MemorySegment.ofAddress(region.address()),
                region.size(),
                access);
        if (handle.address() == 0) {
            throw whyNotRegistered(errno.value(), lockedBytes);
        }
        owner.onClose(() -> Verbs.ibv_dereg_mr(handle));
        return new Keys(ibv_mr.lkey(handle), ibv_mr.rkey(handle));
    }

    private static TransportUnavailableException whyNotRegistered(int error, long lockedBytes) {
        MemorySegment limits = rlimit.allocate(Arena.ofAuto());
        LibC.getrlimit(LibC.RLIMIT_MEMLOCK(), limits);
        long limit = rlimit.rlim_cur(limits);
        boolean unlimited = limit < 0;
        // The kernel says EPERM when the limit is zero.
        if (unlimited || (error != LibC.ENOMEM() && error != LibC.EPERM())) {
            return Setup.failure("register memory", error);
        }
        long neededKib = Math.ceilDiv(lockedBytes, 1024);
        return new TransportUnavailableException(("the locked-memory limit is %d KiB for the whole process, and this"
                        + " node needs %d KiB and a little for each channel: raise it with `ulimit -l %d` (memlock in"
                        + " /etc/security/limits.conf, LimitMEMLOCK= under systemd), or use a smaller cache")
                .formatted(limit / 1024, neededKib, Math.max(neededKib, limit / 1024) + HEADROOM_KIB));
    }
}
