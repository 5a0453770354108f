package dev.ordo.broker.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.metadata.Change;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;

/** Answers for a topic that has no coordinator yet, and gives it one when a call needs it. Merely looking does not. */
final class FirstGroups {
    private static final Message.Failed ON_ITS_WAY = Refusals.notWritten(
            ErrorCode.UNAVAILABLE, "the coordinator of the topic's groups is being set up; try again");

    private final MetadataGroup metadata;
    private final IntPredicate isUp;
    private final Set<UUID> proposed = ConcurrentHashMap.newKeySet();

    FirstGroups(MetadataGroup metadata, IntPredicate isUp) {
        this.metadata = metadata;
        this.isUp = isUp;
    }

    /** Never fails the future. */
    CompletableFuture<Message.Reply> answer(Message.Coordinate request) {
        return metadata.confirmed()
                .thenComposeAsync(confirmed -> confirmed
                        .map(cluster -> answer(request, cluster))
                        .orElseGet(() ->
                                completedFuture(Refusals.notWritten(ErrorCode.UNAVAILABLE, TopicAdmin.NO_QUORUM))));
    }

    private CompletableFuture<Message.Reply> answer(Message.Coordinate request, Metadata cluster) {
        Topic topic = cluster.topic(request.topicId());
        if (topic == null || topic.deleting()) {
            return completedFuture(Refusals.DELETED);
        }
        if (topic.coordinator() != null) {
            return completedFuture(ON_ITS_WAY);
        }
        return request.call().createsGroup()
                ? addCoordinator(topic, cluster)
                : completedFuture(withNoGroups(request.call()));
    }

    private CompletableFuture<Message.Reply> addCoordinator(Topic topic, Metadata cluster) {
        Change change;
        try {
            change = Change.AddCoordinator.placed(topic, cluster, isUp);
        } catch (ProblemException noRoom) {
            return completedFuture(Refusals.notWritten(noRoom.problem()));
        }
        // A hundred workers may start at once, and one entry serves them all.
        if (!proposed.add(topic.id())) {
            return completedFuture(ON_ITS_WAY);
        }
        return metadata.propose(change).thenApply(done -> {
            proposed.remove(topic.id());
            return ON_ITS_WAY;
        });
    }

    private static Message.Reply withNoGroups(GroupCall call) {
        if (call instanceof GroupCall.Inspect inspect) {
            return inspect.group() == null
                    ? new Message.Groups(List.of())
                    : Refusals.notWritten(Problem.groupNotFound(inspect.group()));
        }
        if (call instanceof GroupCall.Commit commit) {
            return Refusals.notWritten(Problem.groupNotFound(commit.who().group()));
        }
        return call instanceof GroupCall.Renew
                ? new Message.Renewed(Message.Renewed.Standing.LOST)
                : new Message.Done();
    }
}
