package dev.ordo.broker.cluster;

import dev.ordo.broker.core.Replica;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.Frame;
import dev.ordo.protocol.FrameCodec;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import dev.ordo.raft.peer.CallFailedException;
import dev.ordo.raft.peer.Payload;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.Service;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Both ends of the hop from the broker that a client chose to the shard's leader. It carries the clients' own frames. */
final class Forwarding {
    private static final int TIMEOUT_MILLIS = 15_000;
    private static final int MAX_UNSENT_BYTES = 16 << 20;

    private final LocalReplicas replicas;
    private final PeerNetwork network;
    private final AtomicLong unsentBytes = new AtomicLong();
    /** By frame id. Ids are random, and two that clash cost one reader a retry at worst. */
    private final Map<Integer, CompletableFuture<Message.Reply>> waitingFetches = new ConcurrentHashMap<>();

    Forwarding(LocalReplicas replicas, PeerNetwork network) {
        this.replicas = replicas;
        this.network = network;
        network.serve(Service.FORWARD, this::serve);
        network.serve(Service.FORWARD_FETCH, this::serve);
    }

    /** Never fails the future. Cancelling a fetch frees it on the leader too. */
    CompletableFuture<Message.Reply> send(int broker, Message.LogRequest request) {
        int id = ThreadLocalRandom.current().nextInt();
        long waitMillis = request instanceof Message.Fetch fetch ? Math.max(0, fetch.waitMillis()) : 0;
        Service service = request instanceof Message.Fetch ? Service.FORWARD_FETCH : Service.FORWARD;
        CompletableFuture<Message.Reply> answer = network.ask(
                        broker, service, payload(id, request), TIMEOUT_MILLIS + waitMillis)
                .handle((reply, failure) -> {
                    if (failure == null) {
                        return (Message.Reply) FrameCodec.read(reply).message();
                    }
                    return failure instanceof CallFailedException call && !call.sent()
                            ? Refusals.NO_LEADER
                            : Refusals.LEADER_LOST;
                });
        if (waitMillis > 0) {
            answer.exceptionally(cancelled -> {
                network.ask(broker, service, payload(id, new Message.Unsubscribe()), TIMEOUT_MILLIS);
                return Refusals.NO_LEADER;
            });
        }
        return answer;
    }

    /** Never forwards again, so brokers that disagree on the leader cannot pass a request round. */
    private void serve(ByteBuf body, Consumer<Payload> reply) {
        Frame frame;
        try {
            frame = FrameCodec.read(ByteBuffer.wrap(ByteBufUtil.getBytes(body)));
        } catch (ProblemException e) {
            // Thrown on, it would close a link that every other client's requests share.
            reply.accept(payload(0, Refusals.notWritten(e.problem())));
            return;
        }
        int id = frame.id(); // A callback that held the frame would keep its batch on the heap.
        if (!(frame.message() instanceof Message.LogRequest request)) {
            CompletableFuture<Message.Reply> cancelled = waitingFetches.get(id);
            if (cancelled != null) {
                cancelled.complete(Refusals.NO_LEADER);
            }
            reply.accept(out -> {});
            return;
        }
        Replica local = replicas.reached(request.log());
        CompletableFuture<Message.Reply> answer =
                local == null ? CompletableFuture.completedFuture(Refusals.NO_LEADER) : local.serve(request);
        if (request instanceof Message.Fetch) {
            waitingFetches.put(id, answer);
        }
        answer.thenAccept(message -> {
            waitingFetches.remove(id, answer);
            reply.accept(message instanceof Message.Records records ? withinBudget(id, records) : payload(id, message));
        });
    }

    /** The disk can answer fetches faster than a link carries them, and the broker that asked cannot know their size. */
    private Payload withinBudget(int id, Message.Records records) {
        int bytes = records.batchBytes();
        if (unsentBytes.getAndAdd(bytes) > MAX_UNSENT_BYTES && bytes > 0) {
            unsentBytes.addAndGet(-bytes);
            return payload(id, Refusals.OVERLOADED);
        }
        return new Payload() {
            @Override
            public void writeTo(ByteBuf out) {
                dropped();
                payload(id, records).writeTo(out);
            }

            @Override
            public void dropped() {
                unsentBytes.addAndGet(-bytes);
            }
        };
    }

    private static Payload payload(int id, Message message) {
        return out -> FrameCodec.write(new Frame(id, message), out.ensureWritable(FrameCodec.sizeHint(message)));
    }
}
