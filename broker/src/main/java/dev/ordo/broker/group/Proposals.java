package dev.ordo.broker.group;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.Message;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Takes steps to the Raft log in order, one entry at a time. What arrives meanwhile shares the next. */
final class Proposals {
    private static final int MAX_STEPS_PER_ENTRY = 64;
    private static final int MAX_WAITING = 2 * GroupTable.MAX_MEMBERS;

    private record Waiting(Step step, CompletableFuture<Message.Reply> reply) {}

    private final Function<ByteBuffer, CompletableFuture<List<Message.Reply>>> log;
    private final Queue<Waiting> waiting = new ArrayDeque<>();
    private boolean busy;
    private boolean broken;

    Proposals(Function<ByteBuffer, CompletableFuture<List<Message.Reply>>> log) {
        this.log = log;
    }

    /** Never fails the future. After one entry is in doubt, no other is proposed. */
    CompletableFuture<Message.Reply> submit(Step step) {
        Waiting one = new Waiting(step, new CompletableFuture<>());
        synchronized (this) {
            if (waiting.size() >= MAX_WAITING) {
                return completedFuture(Refusals.OVERLOADED);
            }
            waiting.add(one);
            if (busy) {
                return one.reply;
            }
            busy = true;
        }
        proposeNext();
        return one.reply;
    }

    /** Refuses the steps that wait, which could otherwise follow the next tenure's first. */
    synchronized void stop() {
        broken = true;
    }

    synchronized boolean isBroken() {
        return broken;
    }

    private void proposeNext() {
        List<Waiting> entry = take();
        for (; isBroken() && !entry.isEmpty(); entry = take()) {
            entry.forEach(one -> one.reply.complete(Refusals.NO_LEADER));
        }
        if (!entry.isEmpty()) {
            propose(entry);
        }
    }

    private synchronized List<Waiting> take() {
        List<Waiting> entry = new ArrayList<>();
        while (entry.size() < MAX_STEPS_PER_ENTRY && !waiting.isEmpty()) {
            entry.add(waiting.remove());
        }
        busy = !entry.isEmpty();
        return entry;
    }

    private void propose(List<Waiting> entry) {
        byte[] bytes = GroupTable.FORMAT.encode(
                new Step.Entry(entry.stream().map(Waiting::step).toList()));
        log.apply(ByteBuffer.wrap(bytes)).whenComplete((replies, failure) -> {
            if (failure != null) {
                stop();
            }
            for (int i = 0; i < entry.size(); i++) {
                entry.get(i).reply.complete(failure == null ? replies.get(i) : Refusals.LEADER_LOST);
            }
            proposeNext();
        });
    }
}
