package dev.ordo.broker.stream;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.budget.Budgets;
import dev.ordo.broker.core.Logs;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The requests of one stream that await their replies. Each gets one attempt: retrying is the client's business. */
final class Requests {
    /** Half the broker's budget, so that one producer cannot stop all others. */
    private static final int MAX_BYTES = 24 << 20;

    /** Charged for every request, which bounds their number as well as their bytes. */
    private static final int BYTES_PER_REQUEST = 2 << 10;

    private static final int MAX_FETCHES = 4_096;
    private static final int MAX_FETCH_BYTES = 4 << 20;
    private static final int MAX_WAIT_MILLIS = 60_000;
    private static final Message.Failed NO_ROOM = new Message.Failed(
            Problem.of(ErrorCode.OVERLOADED, "this broker serves as many fetches as it can; try again shortly"));

    private final Logs logs;
    private final Budgets budgets;
    private final Outflow outflow;
    private final AtomicLong bytes = new AtomicLong();
    private final Map<Budget.Lease, CompletableFuture<Message.Reply>> fetches = new ConcurrentHashMap<>();

    Requests(Logs logs, Budgets budgets, Outflow outflow) {
        this.logs = logs;
        this.budgets = budgets;
        this.outflow = outflow;
    }

    void submit(int id, Message.LogRequest request) {
        if (request instanceof Message.Fetch fetch) {
            fetch(id, fetch);
            return;
        }
        int cost = BYTES_PER_REQUEST
                + (request instanceof Message.Append append ? append.batch().remaining() : 0);
        CompletableFuture<Message.Reply> reply = logs.send(request);
        Budget.Lease lease = budgets.streamWrites().take(cost);
        bytes.addAndGet(cost);
        reply.thenAccept(answer -> {
            // Before the reply is sent: its write is what makes the stream see whether it may read again.
            bytes.addAndGet(-cost);
            lease.close();
            outflow.send(id, answer);
        });
    }

    boolean isOverLimit() {
        return bytes.get() >= MAX_BYTES;
    }

    /** Appends run their course, since they may be written already. */
    void close() {
        fetches.values().forEach(fetch -> fetch.cancel(false));
    }

    /** Too many fetches are refused rather than held back: they can wait for long, and appends would wait behind. */
    private void fetch(int id, Message.Fetch asked) {
        if (fetches.size() >= MAX_FETCHES || budgets.waits().isFull()) {
            outflow.send(id, NO_ROOM);
            return;
        }
        CompletableFuture<Message.Reply> reply = logs.send(new Message.Fetch(
                asked.log(),
                asked.offset(),
                Math.min(asked.maxBytes(), MAX_FETCH_BYTES),
                Math.min(asked.waitMillis(), MAX_WAIT_MILLIS),
                asked.fresh()));
        Budget.Lease lease = budgets.waits().take(1);
        fetches.put(lease, reply);
        reply.whenComplete((answer, cancelled) -> {
            fetches.remove(lease);
            lease.close();
            if (answer != null) {
                boolean takesRoom = answer instanceof Message.Records records
                        && !records.spans().isEmpty();
                outflow.send(id, takesRoom && !outflow.hasRoom() ? NO_ROOM : answer);
            }
        });
    }
}
