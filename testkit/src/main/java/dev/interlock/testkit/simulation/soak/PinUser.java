package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.BlockReader;
import dev.interlock.api.BlockWriter;
import dev.interlock.api.LockMode;
import dev.interlock.api.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A client's use of blocks. It pins them in order, and reads each whole both as it pins it and as it lets go. */
final class PinUser {
    private static final int MAX_PINS = 3;
    private static final int PLACES_WRITTEN = 4;

    private record Pin(Call call, BlockReader handle) {}

    private final World world;
    private final Client client;
    private final List<Pin> pins = new ArrayList<>();
    private final List<BlockReader> readers;
    private final List<BlockWriter> writers;

    PinUser(World world, Client client) {
        this.world = world;
        this.client = client;
        readers = Stream.generate(client.session::newReader).limit(MAX_PINS).toList();
        writers = Stream.generate(client.session::newWriter).limit(MAX_PINS).toList();
    }

    boolean hasAny() {
        return !pins.isEmpty();
    }

    void pin(LockMode mode, Call.Form form) {
        Target block = world.pick(world.plan.blocks);
        if (pins.size() == MAX_PINS || !isInOrder(block, mode)) {
            unpin();
            return;
        }
        long timeoutNs = form == Call.Form.WAIT && world.oneIn(5) ? world.drawTimeoutNs() : Session.NO_TIMEOUT;
        Call call = new Call(client, block, mode, form, timeoutNs);
        BlockReader handle = mode == LockMode.SHARE ? unused(readers) : unused(writers);
        client.ask(
                call,
                token -> form == Call.Form.CREATE
                        ? ((BlockWriter) handle).createAsync(block.high(), block.low(), token)
                        : handle.pinAsync(block.high(), block.low(), timeoutNs, token),
                () -> {
                    pins.add(new Pin(call, handle));
                    use(pins.getLast());
                });
    }

    void unpin() {
        if (hasAny()) {
            Pin pin = pins.remove(world.random.nextInt(pins.size()));
            use(pin);
            world.tell(checker -> checker.onGone(pin.call()));
            pin.handle().close();
        }
    }

    /** A block may come after all that are pinned, or be one of them again if that needs no upgrade. */
    private boolean isInOrder(Target block, LockMode mode) {
        return pins.stream().allMatch(pin -> pin.call().target.low() < block.low())
                || pins.stream()
                        .map(Pin::call)
                        .anyMatch(call -> call.target.equals(block) && (mode == LockMode.SHARE || call.mode == mode));
    }

    private void use(Pin pin) {
        byte[] page = world.page;
        pin.handle().getBytes(0, page, 0, page.length);
        world.tell(checker -> checker.onRead(pin.call(), page, pin.handle().version()));
        if (pin.handle() instanceof BlockWriter writer) {
            page[0]++;
            page[page.length - 1]++;
            for (int i = 0; i < PLACES_WRITTEN; i++) {
                page[world.random.nextInt(page.length)] = (byte) world.random.nextInt();
            }
            writer.putBytes(0, page, 0, page.length);
            world.tell(checker -> checker.onWritten(pin.call(), page));
        }
    }

    private static BlockReader unused(List<? extends BlockReader> handles) {
        return handles.stream().filter(handle -> !handle.isPinned()).findFirst().orElseThrow();
    }
}
