package dev.ordo.broker.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.core.Logs;
import dev.ordo.broker.core.Replica;
import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Shard;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.raft.ReplicaId;
import dev.ordo.raft.peer.PeerNetwork;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes each request to its shard's leader, here or one hop away. It consults only the metadata that this broker already
 * has, so known topics keep working while the metadata group has no leader.
 */
public final class Router implements Logs {

    private static final Message.Failed JUST_CREATED =
            Refusals.notWritten(ErrorCode.UNAVAILABLE, "this broker has only just heard of the topic; try again");

    /** For a shard with no replica here to ask: which replica to try, and whether it led when last tried. */
    private record Guess(int rank, boolean confirmed) {
        static final Guess PREFERRED = new Guess(0, false);
    }

    private final int brokerId;
    private final MetadataGroup metadata;
    private final LocalReplicas replicas;
    private final Forwarding forwarding;
    private final FirstGroups firstGroups;
    /** False for this broker: a replica here that knew the leader would have been asked. */
    private final IntPredicate isPeerUp;

    private final Map<LogId, Guess> guesses = new ConcurrentHashMap<>();

    public Router(int brokerId, MetadataGroup metadata, LocalReplicas replicas, PeerNetwork network) {
        this.brokerId = brokerId;
        this.metadata = metadata;
        this.replicas = replicas;
        forwarding = new Forwarding(replicas, network);
        isPeerUp = network::isUp;
        firstGroups = new FirstGroups(metadata, broker -> broker == brokerId || network.isUp(broker));
        metadata.watch(() -> guesses.keySet().removeIf(log -> metadata.known().topic(log.topicId()) == null));
    }

    @Override
    public CompletableFuture<Message.Reply> send(Message.LogRequest request) {
        LogId log = request.log();
        Replica local = replicas.informed(log);
        if (local != null) {
            ReplicaId leader = local.group().leader();
            return leader == null || leader.broker() == brokerId
                    ? local.serve(request)
                    : forwarding.send(leader.broker(), request);
        }
        Topic topic = metadata.known().topic(log.topicId());
        if (topic == null) {
            return explainUnknown(log.topicId(), metadata);
        }
        Shard placed = topic.raftGroup(log.shard());
        if (placed == null && request instanceof Message.Coordinate coordinate) {
            return firstGroups.answer(coordinate);
        }
        if (placed == null) {
            return completedFuture(Refusals.notWritten(
                    ErrorCode.SHARD_NOT_FOUND,
                    "topic '%s' has shards 0 to %d, not %d"
                            .formatted(topic.name(), topic.shards().size() - 1, log.shard())));
        }
        return forwardToGuess(placed.holders(), request);
    }

    @Override
    public @Nullable BrokerStatus remoteLeader(LogId log) {
        ReplicaId leader = knownLeader(log);
        Member member = leader == null || leader.broker() == brokerId
                ? null
                : metadata.known().member(leader.broker());
        return member == null || member.url().isEmpty() ? null : Health.statusOf(member, true);
    }

    /** For a topic that this broker does not know: it is gone, or this broker is behind. */
    static CompletableFuture<Message.Reply> explainUnknown(UUID topicId, MetadataGroup metadata) {
        return metadata.confirmed()
                .thenApply(confirmed -> confirmed
                        .map(known -> known.topic(topicId) == null ? Refusals.DELETED : JUST_CREATED)
                        .orElseGet(() -> Refusals.notWritten(ErrorCode.UNAVAILABLE, TopicAdmin.NO_QUORUM)));
    }

    private @Nullable ReplicaId knownLeader(LogId log) {
        Replica local = replicas.informed(log);
        if (local != null) {
            return local.group().leader();
        }
        Guess guess = guesses.getOrDefault(log, Guess.PREFERRED);
        Topic topic = metadata.known().topic(log.topicId());
        Shard placed = topic == null ? null : topic.raftGroup(log.shard());
        return placed != null && guess.confirmed()
                ? placed.holders().get(guess.rank() % placed.holders().size())
                : null;
    }

    private CompletableFuture<Message.Reply> forwardToGuess(List<ReplicaId> members, Message.LogRequest request) {
        int guessed = guesses.getOrDefault(request.log(), Guess.PREFERRED).rank() % members.size();
        int rank = IntStream.range(guessed, guessed + members.size())
                .map(next -> next % members.size())
                .filter(next -> isPeerUp.test(members.get(next).broker()))
                .findFirst()
                .orElse(guessed);
        CompletableFuture<Message.Reply> answer =
                forwarding.send(members.get(rank).broker(), request);
        answer.thenAccept(reply -> {
            boolean missed =
                    reply instanceof Message.Failed failed && failed.problem().code() == ErrorCode.UNAVAILABLE;
            guesses.put(request.log(), missed ? new Guess((rank + 1) % members.size(), false) : new Guess(rank, true));
        });
        return answer;
    }
}
