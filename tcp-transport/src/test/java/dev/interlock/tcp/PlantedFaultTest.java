package dev.interlock.tcp;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Endpoint;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Transport;
import dev.interlock.testkit.Station;
import dev.interlock.testkit.TransportContract;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.junit.jupiter.api.Test;

/** Shows that the contract can fail, by running it on TCP with one method of the channel spoilt. */
class PlantedFaultTest {
    private int calls;

    private interface Fault {
        Object call(Channel channel, Object[] arguments);
    }

    @Test
    void aDroppedMessage() throws InterruptedException {
        Fault fault = (channel, arguments) -> ++calls == 100 || channel.send((DirectBuffer) arguments[0]);
        assertCaught("send", fault, TransportContract::messagesArriveInOrder, "is missing, late or damaged");
    }

    @Test
    void aMessageAheadOfItsBlock() throws InterruptedException {
        Fault fault = (channel, arguments) -> channel.send((DirectBuffer) arguments[0]);
        assertCaught("sendBlock", fault, TransportContract::aReceiverMaySendWhileItIsPolled, "before its whole block");
    }

    @Test
    void aLostWakeUp() throws InterruptedException {
        assertCaught("arm", (_, _) -> true, TransportContract::noWakeUpIsLost, "is stuck");
    }

    @Test
    void garbage() throws InterruptedException {
        assertCaught("arm", (channel, _) -> channel.arm(), TransportContract::nothingIsAllocated, "bytes allocated");
    }

    private static void assertCaught(String method, Fault fault, Consumer<TransportContract> test, String complaint)
            throws InterruptedException {
        TransportContract contract = new TransportContract() {
            @Override
            protected Station newStation(int frames) {
                FramePool pool = FramePool.allocate(frames);
                return new Station(spoil(Transport.class, new TcpTransport(pool), method, fault), pool);
            }

            @Override
            protected Duration patience() {
                return complaint.equals("is stuck") ? Duration.ofMillis(300) : super.patience();
            }
        };
        try {
            assertThatThrownBy(() -> test.accept(contract))
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining(complaint);
        } finally {
            contract.closeStations();
        }
    }

    /** Wraps a transport, and so its endpoints and their channels. The wrappers allocate on every call. */
    private static <T> T spoil(Class<T> type, T real, String spoilt, Fault fault) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    if (method.getName().equals(spoilt)) {
                        return fault.call((Channel) real, arguments);
                    }
                    try {
                        return switch (method.invoke(real, arguments)) {
                            case Endpoint endpoint -> spoil(Endpoint.class, endpoint, spoilt, fault);
                            case Channel channel -> spoil(Channel.class, channel, spoilt, fault);
                            case null -> null;
                            case Object result -> result;
                        };
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
