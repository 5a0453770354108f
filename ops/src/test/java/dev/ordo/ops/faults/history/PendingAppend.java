package dev.ordo.ops.faults.history;

import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An append under way. It joins the history once each of its records has an answer, which any thread may give. */
public final class PendingAppend {
    private final History history;
    private final String client;
    private final Batch batch;
    private final int producer;
    private final Terms terms;
    private final long start;
    private final long[] offsets;
    private int unanswered;
    private Remark remark = Remark.NONE;
    private long toldLength;

    PendingAppend(History history, String client, Batch batch, int producer, Terms terms) {
        this.history = history;
        this.client = client;
        this.batch = batch;
        this.producer = producer;
        this.terms = terms;
        start = history.now();
        offsets = new long[batch.count()];
        Arrays.fill(offsets, Verdict.UNKNOWN);
        unanswered = batch.count();
    }

    public Log log() {
        return batch.log();
    }

    public int count() {
        return offsets.length;
    }

    public int id(int index) {
        return batch.firstId() + index;
    }

    /** Comes before the last record's answer. */
    public synchronized void remark(Remark told) {
        remark = told;
    }

    public void acknowledged(int index, int shard, long offset) {
        if (shard != log().shard() || offset < 0) {
            history.report(
                    Anomaly.Kind.WRONG_OFFSET,
                    "%s was told shard %d, offset %d for id %d of %s"
                            .formatted(client, shard, offset, id(index), log()));
        }
        answer(index, offset);
    }

    public void failed(int index, Outcome outcome) {
        if (outcome != Outcome.NOT_WRITTEN && outcome != Outcome.UNKNOWN) {
            history.report(
                    Anomaly.Kind.UNEXPECTED_ANSWER,
                    "%s was told the outcome %s for id %d of %s".formatted(client, outcome, id(index), log()));
        }
        answer(index, outcome == Outcome.NOT_WRITTEN ? Verdict.NOT_WRITTEN : Verdict.UNKNOWN);
    }

    public synchronized void failed(int index, Problem problem) {
        if (problem.outcome() == Outcome.NOT_WRITTEN) {
            remark = Remark.of(problem.code());
            toldLength =
                    remark == Remark.OFFSET_MISMATCH ? (Long) problem.fields().get("next_offset") : 0;
        }
        failed(index, problem.outcome());
    }

    public void failedFrom(int index, Outcome outcome) {
        for (int i = index; i < count(); i++) {
            failed(i, outcome);
        }
    }

    private synchronized void answer(int index, long offset) {
        offsets[index] = offset;
        if (--unanswered == 0) {
            history.finish(this);
        }
    }

    /** The append as it stands, in which a record with no answer is unknown. */
    public synchronized Operation.Append toOperation() {
        List<Verdict> verdicts = new ArrayList<>();
        int first = 0;
        for (int i = 1; i <= count(); i++) {
            if (i == count() || offsets[i] != (offsets[first] < 0 ? offsets[first] : offsets[first] + i - first)) {
                verdicts.add(new Verdict(id(first), i - first, offsets[first]));
                first = i;
            }
        }
        return new Operation.Append(
                client, log(), start, history.now(), producer, terms, List.copyOf(verdicts), remark, toldLength);
    }
}
