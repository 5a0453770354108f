package dev.ordo.ops.pipe;

import static java.util.Objects.requireNonNull;

import dev.ordo.client.OrdoException;
import dev.ordo.client.Producer;
import dev.ordo.client.ProducerOptions;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Sends each record as soon as it is read, so the input may be of any size and come at any pace. */
final class StreamedWrite implements Write, Input.Sink {
    private final ProducerOptions options;
    private final Deliveries deliveries;

    /** Held from a send until its line is noted. Whoever takes it for good knows of every record that was sent. */
    private final Lock sending = new ReentrantLock();

    private @Nullable Producer producer;

    StreamedWrite(ProducerOptions options, Deliveries deliveries) {
        this.options = options;
        this.deliveries = deliveries;
    }

    @Override
    public void run(Input input, Topic topic) throws InterruptedException {
        input.checkIfPossible();
        producer = topic.producer(options);
        try {
            sendAll(input);
        } finally {
            sending.lock();
            closeWithoutWaiting(producer);
        }
    }

    @Override
    public void accept(RecordInput record) throws InterruptedException {
        sending.lockInterruptibly();
        try {
            deliveries.add(record.line(), requireNonNull(producer).send(record.event()));
        } finally {
            sending.unlock();
        }
    }

    /** A reading thread that is busy learns of a failure from its next send. */
    @Override
    public void check() {
        if (sending.tryLock()) {
            try {
                throwIfFailed();
            } finally {
                sending.unlock();
            }
        }
    }

    private void sendAll(Input input) throws InterruptedException {
        try {
            input.readInto(this, "Sending");
        } catch (Failure e) {
            // If this throws, it rightly hides a bad line: a record before that line is missing.
            finish();
            throw e;
        }
        finish();
    }

    private void finish() throws InterruptedException {
        sending.lock();
        deliveries.awaitAnswers(Deliveries.UNTIL_THE_DEADLINE);
        throwIfFailed();
    }

    private void throwIfFailed() {
        Throwable failure = deliveries.failure();
        if (failure != null) {
            throw Terminal.explain(failure);
        }
    }

    /** Closing flushes, except on an interrupted thread. */
    private static void closeWithoutWaiting(Producer producer) {
        Thread.currentThread().interrupt();
        try {
            producer.close();
        } catch (OrdoException e) {
            // The deliveries know each record's outcome, which says more.
        } finally {
            Thread.interrupted();
        }
    }
}
