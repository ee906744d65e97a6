package dev.interlock.verbs;

import dev.interlock.engine.spi.BrokenChannelException;
import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Receiver;
import dev.interlock.ffm.verbs.Verbs;
import dev.interlock.shm.Errno;
import dev.interlock.shm.Streams;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** A channel over one queue pair. Once it has failed, it delivers the messages that had arrived, and then throws. */
final class VerbsChannel implements Channel {
    private static final long LINGER_NS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long LINGER_PAUSE_NS = TimeUnit.MICROSECONDS.toNanos(100);

    private final int peer;
    private final Address remote;
    private final FramePool frames;
    private final SendQueue sends;
    private final ReceiveQueue receives;
    private final CompletionQueue completions;
    private final Lifeline lifeline;
    private final Streams wakeUps;
    private final Resources resources;
    private @Nullable String failure;

    VerbsChannel(
            int peer,
            Address remote,
            FramePool frames,
            SendQueue sends,
            ReceiveQueue receives,
            CompletionQueue completions,
            Lifeline lifeline,
            Streams wakeUps,
            Resources resources) {
        this.peer = peer;
        this.remote = remote;
        this.frames = frames;
        this.sends = sends;
        this.receives = receives;
        this.completions = completions;
        this.lifeline = lifeline;
        this.wakeUps = wakeUps;
        this.resources = resources;
        wakeUps.add(completions.descriptor(), peer);
        resources.onClose(() -> wakeUps.remove(completions.descriptor(), peer));
    }

    @Override
    public String transport() {
        return VerbsTransport.NAME;
    }

    @Override
    public boolean send(DirectBuffer message) {
        if (!makeRoom(1)) {
            return false;
        }
        sends.stageMessage(message);
        return true;
    }

    @Override
    public boolean sendBlock(DirectBuffer message, int sourceFrame, int targetFrame) {
        if (!remote.hasFrame(targetFrame)) {
            fail("it asked for a block in frame " + targetFrame + ", but has only " + remote.frames() + " frames");
        }
        if (!makeRoom(2)) {
            return false;
        }
        // A queue pair keeps order, so the block is whole by the time that the peer polls the message.
        sends.stageBlock(frames.address(sourceFrame), remote.frameAddress(targetFrame));
        sends.stageMessage(message);
        return true;
    }

    @Override
    public long blocksSent() {
        return sends.blocksSent();
    }

    @Override
    public boolean flush() {
        if (sends.hasStaged()) {
            post();
            throwIfFailed();
        } else if (sends.hasBlocksInFlight()) {
            reap();
        }
        return true;
    }

    @Override
    public int poll(Receiver receiver) {
        reap();
        if (!receives.hasMessages() && lifeline.isCheckDue()) {
            completions.suspectEvent();
            checkLifeline();
        }
        if (!receives.hasMessages()) {
            throwIfFailed();
            return 0;
        }
        int count = receives.deliver(peer, receiver);
        if (failure == null) {
            check("post receives", receives.refill());
        }
        return count;
    }

    @Override
    public boolean arm() {
        if (failure != null) {
            return false;
        }
        check("ask for an event", completions.renewEvent());
        wakeUps.unmute(peer);
        return !reap() && !receives.hasMessages() && failure == null;
    }

    @Override
    public void disarm() {
        if (!resources.isClosed()) {
            wakeUps.mute(peer);
        }
    }

    @Override
    public void close() {
        linger();
        fail("the channel is closed");
        receives.discard();
        resources.close();
    }

    /** Destroying a queue pair drops what it has not sent yet, so give a live peer a moment to take it. */
    private void linger() {
        post();
        if (failure != null || sends.isSettled()) {
            return;
        }
        sends.stageProbe(remote.framesAddress());
        post();
        long startNs = System.nanoTime();
        while (failure == null && !sends.isSettled() && System.nanoTime() - startNs < LINGER_NS) {
            LockSupport.parkNanos(LINGER_PAUSE_NS);
            checkLifeline();
        }
    }

    private boolean makeRoom(int requests) {
        if (!sends.hasSlots(requests)) {
            post();
            reap();
        } else if (!sends.canStage(requests)) {
            post();
        }
        throwIfFailed();
        return sends.hasSlots(requests);
    }

    private void post() {
        if (failure == null) {
            check("post a send", sends.post());
        }
    }

    /** Takes all completions, and says whether there were any. Messages stay in their buffers, so a send may call it. */
    private boolean reap() {
        boolean any = false;
        for (int count = CompletionQueue.BATCH; count == CompletionQueue.BATCH && failure == null; ) {
            count = completions.poll();
            if (count < 0) {
                fail("our device failed to report completions");
            }
            for (int index = 0; index < count && failure == null; index++) {
                complete(index);
                any = true;
            }
        }
        return any;
    }

    private void complete(int index) {
        int status = completions.status(index);
        if (status != Verbs.IBV_WC_SUCCESS()) {
            String reason = lifeline.check();
            fail(reason != null ? reason : "the RDMA connection failed: " + describe(status));
        } else if (completions.id(index) != ReceiveQueue.REQUEST_ID) {
            sends.onCompletion(completions.id(index));
        } else if (completions.length(index) == MESSAGE_BYTES) {
            receives.onArrival();
        } else {
            fail("it sent a message of " + completions.length(index) + " bytes");
        }
    }

    private void checkLifeline() {
        String reason = failure == null ? lifeline.check() : null;
        // A peer's last messages come before the end of its socket.
        reap();
        if (reason != null) {
            fail(reason);
        }
    }

    private void check(String action, int error) {
        if (error != 0) {
            fail("our device can't " + action + ": " + Errno.describe(error));
        }
    }

    private void fail(String reason) {
        if (failure == null) {
            failure = reason;
        }
    }

    private void throwIfFailed() {
        if (failure != null) {
            throw new BrokenChannelException(peer, failure);
        }
    }

    private static String describe(int status) {
        return Verbs.ibv_wc_status_str(status).getString(0);
    }
}
