package dev.ordo.broker.shard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.IdempotencyKey;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.RecordCursor;
import dev.ordo.protocol.Span;
import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.ShardLogOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Producers whose requests are dropped, repeated and overtaken, against lists and maps. A second replica gets the same
 * entries, and now and then restarts from the first one's checkpoint.
 */
class ShardStateModelTest {
    private static final int PRODUCERS = 4;
    private static final int KEY_LIMIT = 12;
    private static final long WINDOW_MILLIS = 1_600;
    private static final long MAX_ROUND_MILLIS = 200;

    /** A producer's request. Its values are empty unless it appends. */
    private record Request(int producer, int number, Command command, List<String> values) {}

    private record KeyUse(long digest, long offset, long timestamp, long writtenMillis) {}

    private final List<List<Request>> requests = new ArrayList<>();
    private final int[] nextSequences = new int[PRODUCERS];
    private final Set<String> seen = new HashSet<>();
    private Random random;
    private ShardState state;

    // The model.
    private final List<String> records = new ArrayList<>();
    private final List<List<String>> answers = new ArrayList<>();
    private final Map<Long, KeyUse> keys = new HashMap<>();
    private long start;
    private long epoch;
    private long highestEpoch;
    private long shardTime;
    private long trueMillis;
    private long rounds;

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4})
    void everyReplyAndRecordIsThatOfTheModel(long seed, @TempDir Path first, @TempDir Path second) {
        random = new Random(seed);
        try (ShardLog log = open(first);
                ShardLog otherLog = open(second)) {
            state = new ShardState(log, () -> {});
            ShardState other = new ShardState(otherLog, () -> {});
            for (int producer = 0; producer < PRODUCERS; producer++) {
                requests.add(new ArrayList<>());
                answers.add(new ArrayList<>());
                ByteBuffer register = ShardEntry.encode(0, List.of(new Command.Register()));
                state.apply(register.duplicate());
                other.apply(register);
            }

            for (int step = 0; step < 2_000; step++) {
                // Wall clocks jump by up to a year, either way.
                long wallClock = step + (random.nextInt(20) == 0 ? random.nextLong() >> 28 : 0);
                shardTime = Math.max(shardTime, wallClock);
                List<Command> commands = new ArrayList<>();
                List<String> expected = new ArrayList<>();
                fill(commands, expected);
                ByteBuffer entry = ShardEntry.encode(wallClock, commands);

                List<Message.Reply> replies = state.apply(entry.duplicate());

                assertThat(replies).map(ShardStateModelTest::describe).isEqualTo(expected);
                assertThat(other.apply(entry)).isEqualTo(replies);
                assertThat(state.bounds()).isEqualTo(new Message.Bounds(start, records.size(), epoch));
                assertThat(other.save()).isEqualTo(state.save());
                expected.forEach(answer -> seen.add(answer.split(" ", 2)[0]));
                followExpiry();
                if (random.nextInt(10) == 0) {
                    other = new ShardState(otherLog, () -> {});
                    other.restore(state.save());
                }
            }

            assertThat(valuesOf(log)).isEqualTo(records.subList((int) start, records.size()));
            assertThat(valuesOf(otherLog)).isEqualTo(valuesOf(log));
        }
        assertThat(seen)
                .containsExactlyInAnyOrder(
                        "written",
                        "duplicate",
                        "epoch",
                        "bounds",
                        "fenced",
                        "offset_mismatch",
                        "idempotency_key_reused",
                        "overloaded",
                        "out_of_order",
                        "offset_beyond_tail",
                        "expired");
    }

    private void fill(List<Command> commands, List<String> expected) {
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            if (random.nextInt(25) == 0) {
                long before = records.size() + 3L - random.nextInt(Math.min(60, records.size() + 4));
                commands.add(new Command.Trim(before));
                start = before > records.size() ? start : Math.max(start, before);
                expected.add(before > records.size() ? "offset_beyond_tail " + records.size() : bounds());
            } else {
                Request request = pickRequest();
                commands.add(request.command());
                expected.add(answerTo(request));
            }
        }
        // Last, so that the model learns which keys went before it needs to know.
        if (random.nextInt(5) == 0) {
            boolean overtaken = random.nextInt(5) == 0;
            long elapsed = overtaken ? WINDOW_MILLIS : random.nextLong(MAX_ROUND_MILLIS);
            commands.add(new Command.AgeKeys(overtaken ? rounds - 1 : rounds++, elapsed, 0, WINDOW_MILLIS));
            trueMillis += overtaken ? 0 : elapsed;
            expected.add(bounds());
        }
    }

    /** The model leaves open when a key goes, but not before its window has passed, nor long after. */
    private void followExpiry() {
        keys.entrySet().removeIf(key -> {
            long age = trueMillis - key.getValue().writtenMillis();
            boolean gone = state.keys().find(new IdempotencyKey(key.getKey(), 0, 0)) == null;
            if (gone) {
                assertThat(age).isGreaterThanOrEqualTo(WINDOW_MILLIS);
                seen.add("expired");
            } else {
                assertThat(age).isLessThan(WINDOW_MILLIS + WINDOW_MILLIS / 16 + 2 * MAX_ROUND_MILLIS);
            }
            return gone;
        });
        assertThat(state.keys().size()).isEqualTo(keys.size());
    }

    /** Mostly the one that is due, but also an old one again, or one that overtakes. */
    private Request pickRequest() {
        int producer = random.nextInt(PRODUCERS);
        int due = answers.get(producer).size();
        int number = random.nextInt(4) > 0 ? due : Math.max(0, due + 2 - random.nextInt(13));
        while (requests.get(producer).size() <= number) {
            requests.get(producer).add(newRequest(producer));
        }
        return requests.get(producer).get(number);
    }

    private Request newRequest(int producer) {
        int number = requests.get(producer).size();
        int sequence = nextSequences[producer];
        Long ifEpoch = random.nextInt(4) == 0 ? null : Long.valueOf(random.nextInt(6) == 0 ? highestEpoch : epoch);
        if (random.nextInt(12) == 0) {
            nextSequences[producer]++;
            Command fence = new Command.Fence(producer + 1, sequence, random.nextBoolean(), ifEpoch);
            return new Request(producer, number, fence, List.of());
        }
        String[] values = IntStream.rangeClosed(0, random.nextInt(3))
                .mapToObj(index -> producer + ":" + (sequence + index))
                .toArray(String[]::new);
        nextSequences[producer] += values.length;
        AppendTerms terms = new AppendTerms(
                random.nextInt(4) == 0 ? Long.valueOf(records.size() + random.nextInt(2)) : null,
                ifEpoch,
                random.nextInt(4) == 0 ? new IdempotencyKey(random.nextInt(20), 0, random.nextInt(2)) : null,
                random.nextBoolean());
        return new Request(
                producer, number, Batches.append(terms, KEY_LIMIT, producer + 1, sequence, values), List.of(values));
    }

    private String answerTo(Request request) {
        List<String> given = answers.get(request.producer());
        if (request.number() > given.size() || request.number() < given.size() - Limits.MAX_BATCHES_IN_FLIGHT) {
            return "out_of_order";
        }
        if (request.number() < given.size()) {
            String first = given.get(request.number());
            return first.matches("(written|duplicate) .*") ? first + " resent" : first;
        }
        String answer = request.command() instanceof Command.Append append
                ? append(append.terms(), request.values(), given.isEmpty() ? "" : given.get(given.size() - 1))
                : fence((Command.Fence) request.command());
        if (!answer.startsWith("overloaded")) {
            given.add(answer);
        }
        return answer;
    }

    private String append(AppendTerms terms, List<String> values, String answerBefore) {
        if (!terms.independent() && answerBefore.matches("(fenced|offset_mismatch|idempotency_key_reused).*")) {
            return answerBefore;
        }
        IdempotencyKey key = terms.key();
        if (key != null && keys.containsKey(key.high())) {
            KeyUse use = keys.get(key.high());
            return use.digest() == key.digest()
                    ? "duplicate " + use.offset() + " " + use.timestamp()
                    : "idempotency_key_reused";
        }
        if (terms.epoch() == null ? epoch != 0 : terms.epoch() != epoch) {
            return "fenced " + epoch;
        }
        long offset = records.size();
        if (terms.nextOffset() != null && terms.nextOffset() != offset) {
            return "offset_mismatch " + offset;
        }
        if (key != null) {
            if (keys.size() == KEY_LIMIT) {
                return "overloaded " + KEY_LIMIT;
            }
            keys.put(key.high(), new KeyUse(key.digest(), offset, shardTime, trueMillis));
        }
        records.addAll(values);
        return "written " + offset + " " + shardTime;
    }

    private String fence(Command.Fence fence) {
        if (fence.ifEpoch() != null && fence.ifEpoch() != epoch) {
            return "fenced " + epoch;
        }
        epoch = fence.lift() ? 0 : ++highestEpoch;
        return "epoch " + epoch + " " + records.size();
    }

    private String bounds() {
        return "bounds " + start + " " + records.size() + " " + epoch;
    }

    private static String describe(Message.Reply reply) {
        if (reply instanceof Message.Appended appended) {
            return (appended.duplicate() ? "duplicate " : "written ") + appended.offset() + " " + appended.timestamp()
                    + (appended.resent() ? " resent" : "");
        }
        if (reply instanceof Message.Epoch set) {
            return "epoch " + set.epoch() + " " + set.nextOffset();
        }
        if (reply instanceof Message.Bounds bounds) {
            return "bounds " + bounds.startOffset() + " " + bounds.nextOffset() + " " + bounds.epoch();
        }
        Message.Failed failed = (Message.Failed) reply;
        return failed.problem().fields().values().stream()
                .map(value -> " " + value)
                .reduce(failed.problem().code().jsonName(), String::concat);
    }

    private static ShardLog open(Path directory) {
        return ShardLog.open(directory, ShardLogOptions.DEFAULT, new RecentBytes(0), null);
    }

    private static List<String> valuesOf(ShardLog log) {
        List<String> values = new ArrayList<>();
        for (Excerpt stored : log.read(log.startOffset(), 16 << 20)) {
            RecordCursor record = new RecordCursor(new Span(stored.firstOffset(), stored.count(), 0, stored.payload()));
            record.skipTo(log.startOffset());
            while (record.next()) {
                values.add(new String(record.array(), record.valueOffset(), record.valueLength(), UTF_8));
            }
        }
        return values;
    }
}
