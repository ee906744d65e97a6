package dev.interlock.engine.session;

import static dev.interlock.shm.Slab.NONE;

import dev.interlock.api.Counter;
import dev.interlock.api.InterlockException;
import dev.interlock.api.LockWhilePinnedException;
import dev.interlock.api.Resource;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.core.Request;
import dev.interlock.engine.lms.LaneGate;
import dev.interlock.engine.locks.LeaseWords;
import dev.interlock.engine.locks.LockFlags;
import dev.interlock.engine.locks.Modes;
import org.jspecify.annotations.Nullable;

/** One session's locks. It keeps the counts and scopes, so a lane only hears when the set of held modes changes. */
final class SessionLocks implements Operation, AutoCloseable {
    private static final int SWEPT_PER_INSERT = 2;

    private final NodeContext node;
    private final Caller caller;
    private final Counters counters;
    private final LeaseWords[] leasesOfLane;
    private final Holds holds = new Holds();
    private final Claims claims = new Claims(holds);
    private int lastHold = NONE;
    private int sweepHand = NONE;

    private int askedHold;
    private int askedMode;
    private int askedLevel;
    private boolean refusalIsFailure;

    SessionLocks(NodeContext node, LaneGate[] lanes, Caller caller, Counters counters) {
        this.node = node;
        this.caller = caller;
        this.counters = counters;
        leasesOfLane = new LeaseWords[lanes.length];
        for (int lane = 0; lane < lanes.length; lane++) {
            leasesOfLane[lane] = lanes[lane].leaseWords();
        }
    }

    /** Takes a lock that the session holds already or has a lease for. Otherwise {@link #ask} must follow. */
    boolean tryHit(Resource resource, int mode, int level) {
        int hold = find(resource);
        if (hold == NONE || (!Modes.contains(holds.held(hold), mode) && !takeUnderLease(hold, mode))) {
            return false;
        }
        claims.countUp(hold, mode, level);
        counters.increment(Counter.LOCK_HITS);
        return true;
    }

    /** Prepares the caller's request. One that may not wait because of a pin goes as a try. */
    void ask(Resource resource, int mode, int level, boolean isTry, boolean hasPins, long startedAt) {
        if (lastHold == NONE) {
            sweep();
            lastHold = holds.insert(resource.high(), resource.low());
            holds.lane(lastHold, node.shards().laneOf(resource));
        }
        askedHold = lastHold;
        holds.lease(askedHold, NONE, 0);
        askedMode = mode;
        askedLevel = level;
        refusalIsFailure = hasPins && !isTry;
        int flags = (isTry || hasPins ? LockFlags.TRY : 0)
                | (caller.hasEventLoop() ? LockFlags.LISTENS : 0)
                | (resource.isTransaction() ? LockFlags.ONE_OFF : 0);
        caller.begin(this, holds.lane(askedHold), Kind.LOCK, resource.high(), resource.low())
                .mode((byte) mode)
                .flags((byte) flags)
                .stamp(startedAt);
    }

    @Override
    public @Nullable InterlockException onGranted(Request request) {
        holds.held(askedHold, holds.held(askedHold) | Modes.bit(askedMode));
        holds.lease(askedHold, request.record(), request.lease());
        claims.countUp(askedHold, askedMode, askedLevel);
        return null;
    }

    @Override
    public @Nullable InterlockException onRefused() {
        InterlockException failure = refusalIsFailure
                ? new LockWhilePinnedException("a session that has a block pinned can't wait for " + describe())
                : null;
        removeIfUnused(askedHold);
        return failure;
    }

    @Override
    public void withdraw() {
        tellLane(askedHold);
    }

    @Override
    public String describe() {
        return Modes.named(askedMode) + " on " + new Resource().setBits(holds.high(askedHold), holds.low(askedHold));
    }

    /** The modes held on a resource, at any level. */
    int heldModes(Resource resource) {
        int hold = find(resource);
        return hold == NONE ? 0 : holds.held(hold);
    }

    boolean isClaimed(Resource resource, int mode, int level) {
        return findClaim(resource, mode, level) != NONE;
    }

    boolean unlock(Resource resource, int mode, int level) {
        int claim = findClaim(resource, mode, level);
        if (claim != NONE && claims.countDown(claim)) {
            release(claim);
        }
        return claim != NONE;
    }

    /** Releases the session's own claims, or the transaction's at a level and above. */
    void releaseFrom(int level) {
        for (int claim = claims.last(level); claim != NONE; claim = claims.last(level)) {
            release(claim);
        }
    }

    void passDown(int level) {
        claims.lower(level);
    }

    @Override
    public void close() {
        holds.close();
        claims.close();
    }

    /** Calls on one resource tend to come together, so the last record is tried first. */
    private int find(Resource resource) {
        if (lastHold == NONE || !holds.hasKey(lastHold, resource.high(), resource.low())) {
            lastHold = holds.find(resource.high(), resource.low());
        }
        return lastHold;
    }

    private int findClaim(Resource resource, int mode, int level) {
        int hold = find(resource);
        return hold == NONE ? NONE : claims.find(hold, mode, level);
    }

    private boolean takeUnderLease(int hold, int mode) {
        return LeaseWords.permits(holds.terms(hold), mode)
                && changeUnderLease(hold, holds.held(hold) | Modes.bit(mode));
    }

    private boolean changeUnderLease(int hold, int modes) {
        boolean changed =
                leasesOfLane[holds.lane(hold)].change(holds.lease(hold), holds.terms(hold), holds.held(hold), modes);
        if (changed) {
            holds.held(hold, modes);
        }
        return changed;
    }

    private void release(int claim) {
        int hold = claims.hold(claim);
        int mode = claims.mode(claim);
        claims.remove(claim);
        if (!claims.exists(hold, mode)) {
            int kept = holds.held(hold) & ~Modes.bit(mode);
            if (holds.lease(hold) == NONE || !changeUnderLease(hold, kept)) {
                holds.held(hold, kept);
                holds.lease(hold, NONE, 0);
                tellLane(hold);
            }
        }
    }

    /** Says what should remain, and not what should go, so that it also undoes a grant that came too late. */
    private void tellLane(int hold) {
        caller.command(Kind.UNLOCK, holds.high(hold), holds.low(hold)).modes((short) holds.held(hold));
        caller.submit(holds.lane(hold));
        removeIfUnused(hold);
    }

    private void removeIfUnused(int hold) {
        if (holds.held(hold) == 0) {
            holds.remove(hold);
            lastHold = NONE;
        }
    }

    /** A lane revokes idle leases without a word. Looking at two for each new record keeps the dead ones to half. */
    private void sweep() {
        for (int i = 0; i < SWEPT_PER_INSERT && holds.size() > 0; i++) {
            sweepHand = holds.following(sweepHand);
            int lease = holds.lease(sweepHand);
            if (lease != NONE && leasesOfLane[holds.lane(sweepHand)].isRevoked(lease, holds.terms(sweepHand))) {
                removeIfUnused(sweepHand);
            }
        }
    }
}
