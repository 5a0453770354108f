package dev.ordo.broker.http.read;

import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.CursorText;
import dev.ordo.protocol.ProblemException;
import java.util.UUID;

/** Where a reader stands in each log that it reads. A read moves it in place; {@link CursorText} has its encoding. */
final class Cursor {
    private final UUID topicId;
    private final int firstShard;
    private final long[] offsets;

    /** The log that the next page starts with. */
    private int turn;

    Cursor(UUID topicId, int firstShard, long[] offsets) {
        this.topicId = topicId;
        this.firstShard = firstShard;
        this.offsets = offsets;
    }

    static Cursor parse(String text, String topicName) {
        CursorText parsed = CursorText.parse(text, topicName);
        Cursor cursor = new Cursor(parsed.topicId(), parsed.firstShard(), parsed.offsets());
        cursor.turn = parsed.turn();
        return cursor;
    }

    String toText(String topicName) {
        return new CursorText(topicId, firstShard, turn, offsets).toText(topicName);
    }

    Cursor copy() {
        Cursor copy = new Cursor(topicId, firstShard, offsets.clone());
        copy.turn = turn;
        return copy;
    }

    UUID topicId() {
        return topicId;
    }

    int logs() {
        return offsets.length;
    }

    long offset(int log) {
        return offsets[log];
    }

    void moveTo(int log, long offset) {
        offsets[log] = offset;
    }

    int turn() {
        return turn;
    }

    void giveTurnTo(int log) {
        turn = log % offsets.length;
    }

    void requireCovers(Target target) {
        if (firstShard != target.firstShard() || offsets.length != target.logs()) {
            String shardPath = offsets.length == 1 ? "/shards/" + firstShard : "";
            throw ProblemException.invalid("the cursor belongs to /v1/topics/%s%s/records; use it there"
                    .formatted(target.route().name(), shardPath));
        }
    }
}
