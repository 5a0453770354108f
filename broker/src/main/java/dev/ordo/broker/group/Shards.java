package dev.ordo.broker.group;

import static java.util.stream.Collectors.toMap;

import dev.ordo.broker.core.Logs;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.ResetTo;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What a coordinator asks of its topic's shards. Each is asked once: the caller of the coordinator does the retrying. */
final class Shards {
    private static final int PATIENCE_MILLIS = 2_000;
    private static final Message.Failed SILENT = new Message.Failed(
            Problem.of(ErrorCode.UNAVAILABLE, "a shard of the topic did not answer; check /v1/cluster if it lasts"));

    private final Logs logs;
    private final UUID topicId;
    private final int count;

    Shards(Logs logs, UUID topicId, int count) {
        this.logs = logs;
        this.topicId = topicId;
        this.count = count;
    }

    void requireExists(int shard) {
        if (shard < 0 || shard >= count) {
            throw new ProblemException(
                    ErrorCode.SHARD_NOT_FOUND, "the topic has shards 0 to %d, not %d".formatted(count - 1, shard));
        }
    }

    /** Empty for each shard that does not answer. */
    CompletableFuture<Map<Integer, Optional<Message.Bounds>>> knownBounds() {
        return each(all(), shard -> bounds(shard).handle((bounds, failure) -> Optional.ofNullable(bounds)));
    }

    CompletableFuture<Map<Integer, Long>> locate(ResetTo to) {
        if (to.shard() != null) {
            requireExists(to.shard());
        } else if (to.kind() == ResetTo.Kind.OFFSET && count > 1) {
            throw ProblemException.invalid("an offset belongs to one shard; name it, from 0 to " + (count - 1));
        }
        return locate(to, to.shard() == null ? all() : List.of(to.shard()));
    }

    /** In the order of the shards. */
    CompletableFuture<Map<Integer, Long>> locate(ResetTo to, Collection<Integer> shards) {
        return each(shards, shard -> switch (to.kind()) {
            case EARLIEST -> bounds(shard).thenApply(Message.Bounds::startOffset);
            case LATEST -> bounds(shard).thenApply(Message.Bounds::nextOffset);
            case OFFSET -> bounds(shard).thenApply(bounds -> within(bounds, to.value()));
            case TIME ->
                ask(new Message.Locate(new LogId(topicId, shard), to.value()), Message.Located.class)
                        .thenApply(Message.Located::offset);
        });
    }

    private List<Integer> all() {
        return IntStream.range(0, count).boxed().toList();
    }

    private CompletableFuture<Message.Bounds> bounds(int shard) {
        return ask(new Message.Tail(new LogId(topicId, shard)), Message.Bounds.class);
    }

    private <R extends Message.Reply> CompletableFuture<R> ask(Message.LogRequest request, Class<R> type) {
        return logs.send(request)
                .copy()
                .completeOnTimeout(SILENT, PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                .thenApply(reply -> {
                    if (reply instanceof Message.Failed failed) {
                        throw new ProblemException(failed.problem().withOutcome(Outcome.NOT_WRITTEN));
                    }
                    return type.cast(reply);
                });
    }

    private static long within(Message.Bounds bounds, long offset) {
        if (offset < bounds.startOffset()) {
            throw new ProblemException(Problem.offsetTrimmed(offset, bounds.startOffset()));
        }
        if (offset > bounds.nextOffset()) {
            throw new ProblemException(Problem.offsetBeyondTail(offset, bounds.nextOffset()));
        }
        return offset;
    }

    private static <T> CompletableFuture<Map<Integer, T>> each(
            Collection<Integer> shards, IntFunction<CompletableFuture<T>> question) {
        Map<Integer, CompletableFuture<T>> asked = shards.stream().collect(toMap(shard -> shard, question::apply));
        return CompletableFuture.allOf(asked.values().toArray(CompletableFuture[]::new))
                .thenApply(all -> {
                    Map<Integer, T> answers = new TreeMap<>();
                    asked.forEach((shard, answer) -> answers.put(shard, answer.join()));
                    return answers;
                });
    }
}
