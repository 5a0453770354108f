package dev.ordo.broker.shard;

import dev.ordo.protocol.IdempotencyKey;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The idempotency keys of a shard's written appends, each for at least the topic's window.
 *
 * <p>Their age never comes from a wall clock: one jump ahead would drop them all. It advances in rounds. The leader
 * measures, on its monotonic clock, how long ago it applied the last round, and proposes that as the next. Every key
 * before that round was committed by then, so an age can only fall short of the truth, as it does over a restart.
 */
final class IdempotencyKeys {
    /** Keys leave in groups, and so stay for up to two of these parts longer than the window. */
    private static final int PARTS_OF_WINDOW = 16;

    /** The most that a restart adds to the keys' stay, besides its own length. */
    private static final long MAX_ROUND_MILLIS = TimeUnit.MINUTES.toMillis(1);

    /** Consecutive keys, all of which had been written when the clock showed {@code closedMillis}. */
    private record Group(int keys, long closedMillis) {}

    /** The number of rounds so far. When this replica applied the last is its own affair, and is not saved. */
    private record Rounds(long count, long lastNanos) {}

    private final KeyTable table = new KeyTable();
    private final ArrayDeque<Group> groups = new ArrayDeque<>(1);
    /** The newest keys, which are in no group yet. */
    private int openKeys;
    /** The sum of all rounds. */
    private long clockMillis;
    /** The latest that any leader has known. One whose metadata is older may have too short a window. */
    private int revision;

    private volatile Rounds rounds = new Rounds(0, System.nanoTime());

    /** Safe on any thread. */
    int size() {
        return table.size();
    }

    /** The round to propose now, if one is due. Safe on any thread. */
    Command.@Nullable AgeKeys dueRound(int settingsRevision, Duration window, long nowNanos) {
        Rounds past = rounds;
        long elapsedMillis = TimeUnit.NANOSECONDS.toMillis(nowNanos - past.lastNanos());
        return size() > 0 && elapsedMillis >= Math.min(window.toMillis() / PARTS_OF_WINDOW, MAX_ROUND_MILLIS)
                ? new Command.AgeKeys(past.count(), elapsedMillis, settingsRevision, window.toMillis())
                : null;
    }

    /** Safe on any thread. */
    synchronized KeyTable.@Nullable Use find(IdempotencyKey key) {
        return table.find(key);
    }

    synchronized void add(IdempotencyKey key, long offset, long timestamp) {
        table.add(key, offset, timestamp);
        openKeys++;
    }

    synchronized void age(Command.AgeKeys round) {
        if (round.round() != rounds.count()) {
            return;
        }
        rounds = new Rounds(round.round() + 1, System.nanoTime());
        clockMillis += round.elapsedMillis();
        revision = Math.max(revision, round.revision());
        if (round.revision() == revision) {
            dropOlderThan(round.windowMillis());
        }
        Group newest = groups.peekLast();
        if (openKeys > 0 && (newest == null || ageOf(newest) >= round.windowMillis() / PARTS_OF_WINDOW)) {
            groups.addLast(new Group(openKeys, clockMillis));
            openKeys = 0;
        }
    }

    /** How much {@link #writeTo} writes. */
    int storedBytes() {
        return 2 * Long.BYTES
                + 3 * Integer.BYTES
                + size() * KeyTable.STORED_BYTES_PER_KEY
                + groups.size() * (Integer.BYTES + Long.BYTES);
    }

    void writeTo(ByteBuf out) {
        out.writeLong(rounds.count()).writeLong(clockMillis).writeInt(revision);
        table.writeTo(out);
        out.writeInt(groups.size());
        groups.forEach(group -> out.writeInt(group.keys()).writeLong(group.closedMillis()));
    }

    synchronized void readFrom(ByteBuf in) {
        rounds = new Rounds(in.readLong(), System.nanoTime());
        clockMillis = in.readLong();
        revision = in.readInt();
        table.readFrom(in);
        openKeys = table.size();
        groups.clear();
        for (int left = in.readInt(); left > 0; left--) {
            Group group = new Group(Objects.checkIndex(in.readInt(), openKeys + 1), in.readLong());
            groups.addLast(group);
            openKeys -= group.keys();
        }
    }

    private void dropOlderThan(long windowMillis) {
        int expired = 0;
        while (!groups.isEmpty() && ageOf(groups.getFirst()) >= windowMillis) {
            expired += groups.removeFirst().keys();
        }
        if (expired > 0) {
            table.dropOldest(expired);
        }
    }

    private long ageOf(Group group) {
        return clockMillis - group.closedMillis();
    }

    /** For a recovery, whose metadata may be older than this state: keys would never age again. */
    synchronized void forgetRevision() {
        revision = 0;
    }
}
