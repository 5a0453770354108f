package dev.ordo.ops.pipe;

import dev.ordo.client.OrdoException;
import dev.ordo.protocol.Outcome;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/** Which input lines became records. It holds only those in flight, which the producer's buffer bounds. */
final class Deliveries {
    private record Sent(long line, CompletableFuture<?> receipt) {
        boolean isWritten() {
            return receipt.isDone() && !receipt.isCompletedExceptionally();
        }

        boolean isRefused() {
            return receipt.handle((done, error) ->
                            error instanceof OrdoException cause && cause.outcome() == Outcome.NOT_WRITTEN)
                    .getNow(false);
        }
    }

    /** From the first line that is not known to be written. */
    private final Deque<Sent> open = new ArrayDeque<>();

    private long written;
    private long writtenThroughLine;

    void add(long line, CompletableFuture<?> receipt) {
        open.add(new Sent(line, receipt));
        forgetWritten();
    }

    /** Only once the producer is flushed, as for {@link #summary}. */
    long written() {
        forgetWritten();
        return written;
    }

    /** What whoever must carry on needs to know. Shards fail one by one, so the end can be ragged. */
    String summary() {
        forgetWritten();
        long alsoWritten = 0;
        long unknown = 0;
        long lastLine = 0;
        for (Sent sent : open) {
            if (sent.isWritten()) {
                alsoWritten++;
                lastLine = sent.line();
            } else if (!sent.isRefused()) {
                unknown++;
                lastLine = sent.line();
            }
        }
        if (lastLine == 0) {
            return written == 0 ? "Nothing was written." : prefix() + ", and nothing after.";
        }
        return "%sLines %d to %d are in doubt: %d written, %d unknown. Nothing else was written."
                .formatted(written == 0 ? "" : prefix() + ". ", open.getFirst().line(), lastLine, alsoWritten, unknown);
    }

    private String prefix() {
        return "Everything through line %d was written (%s)".formatted(writtenThroughLine, count(written));
    }

    static String count(long records) {
        return records + (records == 1 ? " record" : " records");
    }

    private void forgetWritten() {
        while (!open.isEmpty() && open.getFirst().isWritten()) {
            writtenThroughLine = open.removeFirst().line();
            written++;
        }
    }
}
