package dev.interlock.testkit.simulation;

import static dev.interlock.engine.spi.FramePool.FRAME_BYTES;

import dev.interlock.engine.codec.MessageEncoder;
import dev.interlock.engine.spi.BrokenChannelException;
import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Receiver;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * One direction of one lane's channel, which takes every liberty that {@link Channel} allows. A message stays until it
 * is flushed, and arrives in order after a seeded delay. As with RDMA, a block is read from its source some time after
 * the send, lands in its target whatever the receiver is doing, and is reported as sent later still.
 */
public final class Link {
    private static final int NO_FRAME = -1;

    private static final class Packet {
        final Message message;
        final int source;
        final int target;
        boolean isRead;
        long arrivalNs;

        Packet(Message message, int source, int target) {
            this.message = message;
            this.source = source;
            this.target = target;
        }
    }

    private final Fabric fabric;
    private final Timeline timeline;
    private final int from;
    private final int to;
    private final int lane;
    private final int capacity;
    private final Delays delays;
    private final Deque<Packet> unflushed = new ArrayDeque<>(2);
    private final Deque<Packet> inFlight = new ArrayDeque<>(2);
    private final Deque<Packet> arrived = new ArrayDeque<>(2);
    private final Deque<Packet> unreported = new ArrayDeque<>(2);
    private long blocksSent;
    private boolean held;
    private boolean broken;
    private boolean closed;

    Link(Fabric fabric, int from, int to, int lane, int capacity, Delays delays) {
        this.fabric = fabric;
        this.from = from;
        this.to = to;
        this.lane = lane;
        this.capacity = capacity;
        this.delays = delays;
        timeline = fabric.timeline;
    }

    /** Stops whatever is in flight, or is sent from now on, from arriving. */
    public void hold() {
        held = true;
    }

    public void release() {
        held = false;
        inFlight.forEach(packet -> timeline.at(packet.arrivalNs, this::landDue));
    }

    /** Makes sending throw from now on, as on a queue pair that has failed and still delivers what had arrived. */
    public void breakSends() {
        broken = true;
    }

    /** Lets the oldest message in flight arrive now, even if the link is held. */
    public Message deliverOne() {
        Packet packet = inFlight.remove();
        land(packet);
        return packet.message;
    }

    /** What has been flushed and hasn't arrived, oldest first. */
    public List<Message> inFlight() {
        return inFlight.stream().map(packet -> packet.message).toList();
    }

    /** Makes a message arrive that nobody sent. Its fields start as zeros. */
    @SuppressWarnings("exports")
    public void forge(Consumer<MessageEncoder> writer) {
        Message message = Message.copyOf(from, to, lane, new UnsafeBuffer(new byte[Channel.MESSAGE_BYTES]));
        writer.accept(message.edit());
        arrived.add(new Packet(message, NO_FRAME, NO_FRAME));
    }

    boolean isHeld() {
        return held;
    }

    boolean send(DirectBuffer bytes) {
        return hasRoom() && unflushed.add(new Packet(Message.copyOf(from, to, lane, bytes), NO_FRAME, NO_FRAME));
    }

    boolean sendBlock(DirectBuffer bytes, int source, int target) {
        BrokenChannelException.checkTarget(to, target, fabric.frames(to).frames());
        return hasRoom()
                && unflushed.add(
                        new Packet(Message.copyOf(from, to, lane, bytes).withBlock(FRAME_BYTES), source, target));
    }

    void flush() {
        for (Packet packet = unflushed.poll(); packet != null; packet = unflushed.poll()) {
            launch(packet);
        }
    }

    long blocksSent() {
        return blocksSent;
    }

    int poll(Receiver receiver) {
        if (arrived.isEmpty()) {
            if (closed && inFlight.isEmpty()) {
                throw new BrokenChannelException(from, "it closed the connection");
            }
            return 0;
        }
        int batch = delays.batchOf(arrived.size());
        for (int i = 0; i < batch; i++) {
            Packet packet = arrived.remove();
            if (packet.message.hasBlock() && !receiver.isOffered(packet.target)) {
                throw new BrokenChannelException(from, "it wrote to frame " + packet.target + ", which isn't on offer");
            }
            receiver.onMessage(from, packet.message.bytes(), 0);
        }
        return batch;
    }

    void close() {
        closed = true;
    }

    private boolean hasRoom() {
        BrokenChannelException.require(!broken, to, "the link is broken");
        boolean hasRoom = unflushed.size() + inFlight.size() + arrived.size() < capacity;
        fabric.refusedSends += hasRoom ? 0 : 1;
        return hasRoom;
    }

    private void launch(Packet packet) {
        long readNs = timeline.nowNs();
        if (packet.message.hasBlock()) {
            readNs += delays.nextNs();
            unreported.add(packet);
            timeline.at(readNs, () -> readUnlessHeld(packet));
        }
        packet.arrivalNs = readNs + delays.nextNs();
        inFlight.add(packet);
        timeline.at(packet.arrivalNs, this::landDue);
    }

    private void landDue() {
        while (!held && !inFlight.isEmpty() && inFlight.element().arrivalNs <= timeline.nowNs()) {
            land(inFlight.remove());
        }
    }

    private void land(Packet packet) {
        read(packet);
        if (fabric.passes(packet.message)) {
            if (packet.message.hasBlock()) {
                frame(fabric.frames(to), packet.target).putBytes(0, packet.message.block(), 0, FRAME_BYTES);
            }
            arrived.add(packet);
        }
    }

    private void readUnlessHeld(Packet packet) {
        if (!held) {
            read(packet);
        }
    }

    private void read(Packet packet) {
        if (packet.message.hasBlock() && !packet.isRead) {
            packet.isRead = true;
            packet.message.block().putBytes(0, frame(fabric.frames(from), packet.source), 0, FRAME_BYTES);
            timeline.at(timeline.nowNs() + delays.nextNs(), this::report);
        }
    }

    private void report() {
        for (; !unreported.isEmpty() && unreported.element().isRead; unreported.remove()) {
            blocksSent++;
        }
    }

    private static UnsafeBuffer frame(FramePool pool, int frame) {
        return new UnsafeBuffer(pool.address(frame), FRAME_BYTES);
    }
}
