package dev.ordo.broker.order;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.core.Logs;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * Reads a topic of several shards as one log, on whichever broker is asked: the cuts from the sequencer, and then their
 * records from all the shards at once. Records never pass through the sequencer, and their batches are not touched.
 */
public final class MergedReads {
    /** Some hundreds of cuts. Where they are large, the first few already fill an answer. */
    private static final int MAX_CUT_BYTES = 32 << 10;

    /** What one answer needs of one shard. */
    private record Portion(long shardOffset, long bytes) {}

    private final Logs logs;

    /** With {@code logs}, each shard and the sequencer are logs of their own. */
    public MergedReads(Logs logs) {
        this.logs = logs;
    }

    /** Keeps the contract of {@link Logs#send}. */
    public CompletableFuture<Message.Reply> fetch(Message.Fetch fetch) {
        CompletableFuture<Message.Reply> cuts = logs.send(new Message.Fetch(
                LogId.sequencerOf(fetch.log().topicId()),
                fetch.offset(),
                Math.min(fetch.maxBytes(), MAX_CUT_BYTES),
                fetch.waitMillis(),
                fetch.fresh()));
        CompletableFuture<Message.Reply> reply = cuts.thenCompose(answer ->
                answer instanceof Message.Records found && !found.spans().isEmpty()
                        ? gather(fetch, plan(fetch, found.spans()), found.nextOffset())
                        : completedFuture(answer));
        reply.whenComplete((answer, cancelled) -> cuts.cancel(false));
        return reply;
    }

    /** The runs to read: whole ones for as long as they fit, or else a part of the first. */
    private static List<Run> plan(Message.Fetch fetch, List<Span> cuts) {
        List<Run> runs = new ArrayList<>();
        long room = fetch.maxBytes();
        for (Span cut : cuts) {
            for (Run run : Cut.decode(cut.timestamp(), cut.batches()).runs()) {
                if (run.count() == 0 || run.nextOffset() <= fetch.offset()) {
                    continue;
                }
                room -= run.bytes();
                if (room < 0) {
                    return runs.isEmpty() ? List.of(run) : runs;
                }
                runs.add(run);
            }
        }
        return runs;
    }

    private CompletableFuture<Message.Reply> gather(Message.Fetch fetch, List<Run> runs, long tail) {
        UUID topicId = fetch.log().topicId();
        Map<Integer, Portion> portions = new HashMap<>();
        for (Run run : runs) {
            portions.merge(
                    run.shard(),
                    new Portion(run.toShard(fetch.offset()), run.bytes()),
                    (first, next) -> new Portion(first.shardOffset(), first.bytes() + next.bytes()));
        }
        Map<Integer, CompletableFuture<Message.Reply>> asked = new HashMap<>();
        portions.forEach((shard, portion) -> asked.put(
                shard,
                logs.send(new Message.Fetch(
                        new LogId(topicId, shard),
                        portion.shardOffset(),
                        // A recovery cannot always know a run's size, and 0 would ask for no records.
                        (int) Math.max(1, Math.min(portion.bytes(), fetch.maxBytes())),
                        0,
                        false))));
        return CompletableFuture.allOf(asked.values().toArray(CompletableFuture[]::new))
                .thenCompose(all -> {
                    List<Span> spans = merge(runs, asked);
                    Run first = runs.get(0);
                    return spans.isEmpty()
                            ? explain(
                                    fetch,
                                    first,
                                    requireNonNull(asked.get(first.shard())).join())
                            : completedFuture(new Message.Records(tail, spans));
                });
    }

    /** Ends where a shard gave less than its run, since no record may be skipped. */
    private static List<Span> merge(List<Run> runs, Map<Integer, CompletableFuture<Message.Reply>> replies) {
        Map<Integer, Iterator<Span>> unused = new HashMap<>();
        replies.forEach((shard, reply) -> unused.put(
                shard,
                (reply.join() instanceof Message.Records records ? records.spans() : List.<Span>of()).iterator()));
        List<Span> merged = new ArrayList<>();
        for (Run run : runs) {
            Iterator<Span> spans = requireNonNull(unused.get(run.shard()));
            do {
                if (!spans.hasNext()) {
                    return merged;
                }
                merged.add(run.toTopic(spans.next()));
            } while (merged.get(merged.size() - 1).nextOffset() < run.nextOffset());
        }
        return merged;
    }

    /** Why the first run's shard gave nothing, in the topic's offsets. */
    private CompletableFuture<Message.Reply> explain(Message.Fetch fetch, Run run, Message.Reply reply) {
        if (!(reply instanceof Message.Failed failed)) {
            // A leader that has been replaced, and does not have all of the run.
            return completedFuture(Refusals.NO_LEADER);
        }
        Problem problem = failed.problem();
        if (problem.code() == ErrorCode.OFFSET_TRIMMED) {
            // A shard is trimmed only after the topic, so the sequencer's own refusal has the start.
            return logs.send(new Message.Fetch(LogId.sequencerOf(fetch.log().topicId()), fetch.offset(), 0, 0, true))
                    .thenApply(again -> again instanceof Message.Failed ? again : Refusals.NO_LEADER);
        }
        if (problem.fields().containsKey("damaged_offset") && problem.fields().get("next_offset") instanceof Long end) {
            long next = Math.min(run.toTopic(end), run.nextOffset());
            String detail =
                    "shard %d is damaged, and no replica has a good copy of offsets %d to %d; read on from offset %d, or restore a backup"
                            .formatted(run.shard(), fetch.offset(), next - 1, next);
            return completedFuture(new Message.Failed(Problem.of(problem.code(), detail)
                    .with("damaged_offset", fetch.offset())
                    .with("next_offset", next)));
        }
        return completedFuture(failed);
    }
}
