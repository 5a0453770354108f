package dev.ordo.broker.http.append;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What became of each record of a request. As JSON it is the {@code results} array, written with no object a record. */
final class Results extends JsonSerializable.Base {
    /** About what one record adds to an answer. */
    static final int BYTES_PER_RECORD = 32;

    private static final SerializableString SHARD = new SerializedString("shard");
    private static final SerializableString OFFSET = new SerializedString("offset");

    private final Target target;
    private final ShardBatches batches;
    private final long[] firstOffsets;
    private final @Nullable Problem[] problems;
    private boolean anyWritten;
    private boolean anyNew;

    Results(Target target, ShardBatches batches) {
        this.target = target;
        this.batches = batches;
        this.firstOffsets = new long[batches.logs()];
        this.problems = new Problem[batches.logs()];
    }

    void record(int log, Message.Reply reply) {
        if (reply instanceof Message.Failed failed) {
            problems[log] = failed.problem();
        } else {
            Message.Appended appended = (Message.Appended) reply;
            firstOffsets[log] = appended.offset();
            anyNew |= !appended.duplicate();
            anyWritten = true;
        }
    }

    /** Whether earlier requests had written all of it. A log that saw this broker's own retry does not count. */
    boolean isDuplicate() {
        return anyWritten && !anyNew;
    }

    /** The request's failure as a whole, or null if every record was written. */
    @Nullable
    Problem problem() {
        Problem worst = null;
        int failedLogs = 0;
        boolean inDoubt = false;
        for (Problem problem : problems) {
            if (problem != null) {
                failedLogs++;
                inDoubt |= problem.outcome() == Outcome.UNKNOWN;
                worst = worst == null || weight(problem) > weight(worst) ? problem : worst;
            }
        }
        if (worst == null) {
            return null;
        }
        if (!anyWritten) {
            return worst.withOutcome(inDoubt ? Outcome.UNKNOWN : Outcome.NOT_WRITTEN);
        }
        String detail =
                "some shards took their records, but %d did not confirm theirs (%s); see 'results' for each record"
                        .formatted(failedLogs, worst.detail());
        return Problem.of(isReuse(worst) ? worst.code() : ErrorCode.UNAVAILABLE, detail)
                .withOutcome(Outcome.PARTIAL)
                .with("results", this);
    }

    private static int weight(Problem problem) {
        return isReuse(problem) ? 2 : problem.outcome() == Outcome.UNKNOWN ? 1 : 0;
    }

    /** Such a request can never be completed, so its status must not invite a retry. */
    private static boolean isReuse(Problem problem) {
        return problem.code() == ErrorCode.IDEMPOTENCY_KEY_REUSED;
    }

    @Override
    public void serialize(JsonGenerator json, SerializerProvider serializers) throws IOException {
        long[] offsets = firstOffsets.clone();
        json.writeStartArray();
        for (int record = 0; record < batches.records(); record++) {
            int log = batches.logOf(record);
            Problem problem = problems[log];
            json.writeStartObject();
            if (target.showsShards()) {
                json.writeFieldName(SHARD);
                json.writeNumber(target.shard(log));
            }
            if (problem == null) {
                json.writeFieldName(OFFSET);
                json.writeNumber(offsets[log]++);
            } else {
                json.writeObjectFieldStart("error");
                serializers.defaultSerializeField("code", problem.code(), json);
                serializers.defaultSerializeField("outcome", problem.outcome(), json);
                json.writeEndObject();
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    @Override
    public void serializeWithType(JsonGenerator json, SerializerProvider serializers, TypeSerializer types)
            throws IOException {
        serialize(json, serializers);
    }
}
