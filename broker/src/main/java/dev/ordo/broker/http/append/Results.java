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
            firstOffsets[log] = ((Message.Appended) reply).offset();
            anyWritten = true;
        }
    }

    /** The request's failure as a whole, or null if every record was written. */
    @Nullable
    Problem problem() {
        Problem worst = null;
        int failedLogs = 0;
        for (Problem problem : problems) {
            if (problem != null) {
                failedLogs++;
                worst = worst == null || problem.outcome() == Outcome.UNKNOWN ? problem : worst;
            }
        }
        if (worst == null || !anyWritten) {
            return worst;
        }
        String detail =
                "some shards took their records, but %d did not confirm theirs (%s); see 'results' for each record"
                        .formatted(failedLogs, worst.detail());
        return Problem.of(ErrorCode.UNAVAILABLE, detail)
                .withOutcome(Outcome.PARTIAL)
                .with("results", this);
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
