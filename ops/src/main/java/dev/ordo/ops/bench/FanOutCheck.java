package dev.ordo.ops.bench;

import dev.ordo.ops.terminal.Failure;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/** Every reader of one log must get every record, in the order of sending. Any thread may count. */
final class FanOutCheck implements Check {
    private final AtomicLongArray nextOfReader;

    FanOutCheck(int readers) {
        nextOfReader = new AtomicLongArray(readers);
    }

    @Override
    public void accept(int reader, long sequence) {
        long expected = nextOfReader.getAndIncrement(reader);
        if (sequence != expected) {
            throw new Failure(
                    "reader %d got record %d in the place of record %d".formatted(reader, sequence, expected));
        }
    }

    @Override
    public long count() {
        return IntStream.range(0, nextOfReader.length())
                .mapToLong(nextOfReader::get)
                .min()
                .orElseThrow();
    }
}
