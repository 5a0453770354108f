package dev.ordo.broker.stream;

import static dev.ordo.broker.http.FakeCore.holdUntil;
import static dev.ordo.broker.http.FakeCore.refuse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.http.FakeCore;
import dev.ordo.broker.http.FrontEndFixture;
import dev.ordo.broker.http.Wire;
import dev.ordo.broker.http.Wire.Answer;
import dev.ordo.broker.http.exchange.Timeouts;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Frame;
import dev.ordo.protocol.FrameCodec;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class StreamTest extends FrontEndFixture {
    private static final String MEGABYTE = "x".repeat(1 << 20);

    /** A WebSocket that reads only when it is told to. */
    private final class Client {
        final Wire wire = connect();
        final Deque<Frame> inbox = new ArrayDeque<>();

        Client() throws IOException {
            assertThat(handshake(wire).headers()).doesNotContainKey("sec-websocket-extensions");
            assertThat(nextOrHeartbeat().message())
                    .isEqualTo(new Message.Hello(Message.VERSION, FakeCore.CLUSTER_ID, 1));
        }

        void send(int id, Message message) throws IOException {
            ByteBuf frame = Unpooled.buffer();
            FrameCodec.write(new Frame(id, message), frame);
            startMessage(frame.readableBytes()).send(ByteBufUtil.getBytes(frame));
        }

        Wire startMessage(int length) throws IOException {
            ByteBuf head = Unpooled.buffer().writeByte(0x82);
            if (length < 126) {
                head.writeByte(0x80 | length);
            } else if (length <= 0xFFFF) {
                head.writeByte(0x80 | 126).writeShort(length);
            } else {
                head.writeByte(0x80 | 127).writeLong(length);
            }
            return wire.send(ByteBufUtil.getBytes(head.writeInt(0)));
        }

        Frame nextOrHeartbeat() throws IOException {
            if (inbox.isEmpty()) {
                DataInputStream in = wire.input();
                assertThat(in.readUnsignedByte()).isEqualTo(0x82);
                int code = in.readUnsignedByte();
                long length = code < 126 ? code : code == 126 ? in.readUnsignedShort() : in.readLong();
                for (ByteBuffer frames = ByteBuffer.wrap(in.readNBytes((int) length)); frames.hasRemaining(); ) {
                    inbox.add(FrameCodec.read(frames));
                }
            }
            return inbox.remove();
        }

        Frame next() throws IOException {
            Frame frame = nextOrHeartbeat();
            return frame.message() instanceof Message.Heartbeat ? next() : frame;
        }

        List<String> nextValues() throws IOException {
            return FakeCore.values(((Message.Records) next().message()).spans());
        }

        Problem nextProblem() throws IOException {
            return ((Message.Failed) next().message()).problem();
        }

        /** A heartbeat comes only when the broker has had nothing else to say. */
        void expectSilence() throws IOException {
            assertThat(nextOrHeartbeat().message()).isInstanceOf(Message.Heartbeat.class);
        }

        long register() throws IOException {
            send(1, new Message.Register(log()));
            return ((Message.Registered) next().message()).producerId();
        }
    }

    private static Answer handshake(Wire wire, String... more) throws IOException {
        List<String> headers = new ArrayList<>(List.of(
                "Connection: Upgrade",
                "Upgrade: websocket",
                "Sec-WebSocket-Version: 13",
                "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
                "Sec-WebSocket-Extensions: permessage-deflate"));
        headers.addAll(List.of(more));
        return wire.head("GET /v1/stream", headers.toArray(String[]::new)).answer();
    }

    private LogId log() {
        return core.log("log", 0);
    }

    @Test
    void pipelinedAppendsArriveInOrder() throws IOException {
        Client client = new Client();
        long producer = client.register();
        for (int i = 0; i < 200; i++) {
            client.send(i, new Message.Append(log(), FakeCore.batch(producer, i, "v" + i)));
        }
        for (int i = 0; i < 200; i++) {
            assertThat(client.next()).isEqualTo(new Frame(i, new Message.Appended(i, core.now, false)));
        }
    }

    @Test
    void aFailureIsPassedOnAndNotRetried() throws IOException {
        core.once(Message.Tail.class, refuse(ErrorCode.UNAVAILABLE));
        Client client = new Client();
        client.send(1, new Message.Tail(log()));
        assertThat(client.nextProblem().code()).isEqualTo(ErrorCode.UNAVAILABLE);
        assertThat(core.received).hasSize(1);
    }

    @Test
    void aLeaderIsHintedOnceForEachChange() throws IOException {
        Client client = new Client();
        for (int leader : new int[] {2, 3}) {
            core.leader = new BrokerStatus(leader, "http://broker.test", "up", "1.0");
            client.send(1, new Message.Tail(log()));
            client.send(2, new Message.Tail(log()));
            assertThat(client.next().message()).isEqualTo(new Message.Leader(log(), leader, "http://broker.test"));
            assertThat(List.of(client.next().id(), client.next().id())).containsExactly(1, 2);
        }
    }

    @Test
    void aSubscriptionRunsOnCreditAndFollowsTheTail() throws IOException {
        core.write("log", 0, "a");
        core.write("log", 0, "b");
        Client client = new Client();
        client.send(7, new Message.Subscribe(log(), 0, 1));
        assertThat(client.nextValues()).containsExactly("a");
        client.expectSilence();

        client.send(7, new Message.Credit(1 << 20));
        assertThat(client.nextValues()).containsExactly("b");
        eventually(() -> assertThat(core.waitingFetches()).isEqualTo(1));
        core.write("log", 0, "c");
        assertThat(client.nextValues()).containsExactly("c");
        assertThat(core.received).map(fetch -> ((Message.Fetch) fetch).fresh()).startsWith(true, false, false);

        client.send(7, new Message.Unsubscribe());
        eventually(
                () -> assertThat(budgets.waits().used() + core.waitingFetches()).isZero());
    }

    @Test
    void aFailureEndsASubscription() throws IOException {
        Client client = new Client();
        client.send(7, new Message.Subscribe(log(), 5, 1 << 20));
        assertThat(client.nextProblem().code()).isEqualTo(ErrorCode.OFFSET_BEYOND_TAIL);
        client.send(7, new Message.Credit(1));
        client.expectSilence();
        assertThat(core.received).hasSize(1);
    }

    @Test
    void aSubscriberThatStopsReadingIsFedNoFurtherAndMissesNothing() throws IOException {
        for (int i = 0; i < 40; i++) {
            core.write("log", 0, i + MEGABYTE);
        }
        Client client = new Client();
        client.send(7, new Message.Subscribe(log(), 0, Integer.MAX_VALUE));
        eventually(() -> assertThat(budgets.reads().used()).isGreaterThanOrEqualTo(Outflow.WINDOW_BYTES));
        new Client().expectSilence();
        assertThat(core.count(Message.Fetch.class)).isLessThan(30);

        for (int i = 0; i < 40; i++) {
            assertThat(client.nextValues().get(0)).startsWith(i + "x");
        }
    }

    @Test
    void recordsThatFindNoRoomAreFetchedAgainLater() throws IOException {
        Client client = new Client();
        client.send(7, new Message.Subscribe(log(), 0, 1 << 20));
        eventually(() -> assertThat(core.waitingFetches()).isEqualTo(1));
        try (Budget.Lease all = budgets.reads().take(1L << 40)) {
            core.write("log", 0, "a");
            client.expectSilence();
        }
        assertThat(client.nextValues()).containsExactly("a");
    }

    @Test
    void aFullBudgetStopsReadingButNotHeartbeats() throws IOException {
        Budget.Lease all = budgets.streamWrites().take(1L << 40);
        Client client = new Client();
        client.expectSilence();
        client.send(1, new Message.Tail(log()));
        client.expectSilence();
        client.expectSilence();
        assertThat(core.received).isEmpty();

        all.close();
        assertThat(client.next().id()).isEqualTo(1);
    }

    @Test
    void aProducerThatOutrunsItsLogIsHeldBack() throws IOException {
        CompletableFuture<Void> commit = new CompletableFuture<>();
        core.always(Message.Append.class::isInstance, holdUntil(commit));
        Client client = new Client();
        long producer = client.register();
        CompletableFuture<Object> sending = CompletableFuture.supplyAsync(() -> catchThrowable(() -> {
            for (int i = 0; i < 48; i++) {
                client.send(i, new Message.Append(log(), FakeCore.batch(producer, i, MEGABYTE)));
            }
        }));
        eventually(() -> assertThat(core.count(Message.Append.class)).isGreaterThanOrEqualTo(24));
        new Client().expectSilence();
        assertThat(core.count(Message.Append.class)).isLessThan(27);

        commit.complete(null);
        for (int i = 0; i < 48; i++) {
            assertThat(client.next().message()).isInstanceOf(Message.Appended.class);
        }
        assertThat(sending.join()).isNull();
    }

    @Test
    void aClosedStreamFreesItsWaitingFetches() throws IOException {
        Client client = new Client();
        client.send(1, new Message.Fetch(log(), 0, 1, 60_000, false));
        client.send(2, new Message.Subscribe(log(), 0, 1));
        eventually(() -> assertThat(core.waitingFetches()).isEqualTo(2));
        client.wire.close();
        eventually(() -> assertThat(core.waitingFetches()).isZero());
    }

    @Test
    void aLargeMessageThatNeverEndsIsDropped() throws IOException {
        timeouts = new Timeouts(LONG, LONG, Duration.ofSeconds(1), LONG);
        new Client().startMessage(20 << 20).send(new byte[3 << 20]);
        eventually(() -> assertThat(budgets.connections().used()).isZero());
    }

    @Test
    void aMessageThatOnlyBrokersSendIsRefused() throws IOException {
        Client client = new Client();
        client.send(1, new Message.Located(0));
        assertThat(client.nextProblem().detail()).contains("Located");
    }

    @Test
    void theHandshakeIsGuardedLikeAnyRequest() throws IOException {
        handshake(connect(), "Origin: https://other.test").isProblem(403, "forbidden");
        handshake(connect(), "Host: other.test").isProblem(403, "forbidden");
        core.formed = false;
        handshake(connect()).isProblem(503, "unavailable");
    }
}
