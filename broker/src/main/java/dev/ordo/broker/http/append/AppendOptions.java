package dev.ordo.broker.http.append;

import static dev.ordo.protocol.ProblemException.invalid;

import dev.ordo.broker.http.exchange.Query;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import org.jspecify.annotations.Nullable;

/** What the head of an append says. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record AppendOptions(
        BodyFormat format,
        byte @Nullable [] key,
        @Nullable String keyField,
        boolean skipsInvalid,
        Conditions conditions,
        @Nullable String idempotencyKey) {
    private enum OnInvalid {
        FAIL,
        SKIP
    }

    static AppendOptions of(MultiMap headers, Query query) {
        BodyFormat format = BodyFormat.of(headers.get(HttpHeaders.CONTENT_TYPE));
        boolean skipsInvalid = query.choice("on_invalid", OnInvalid.FAIL) == OnInvalid.SKIP;
        if (query.has("key") && query.has("key_field")) {
            throw invalid("both 'key' and 'key_field' are given; give one of them");
        }
        if (query.has("key_field") && (format == BodyFormat.LINES || format == BodyFormat.RAW)) {
            throw invalid("'key_field' needs JSON; send 'Content-Type: application/x-ndjson' or application/json");
        }
        if (skipsInvalid && format == BodyFormat.RAW) {
            throw invalid("'on_invalid' skips lines, but an application/octet-stream body is one record; leave it out");
        }
        return new AppendOptions(
                format,
                query.bytes("key"),
                query.text("key_field"),
                skipsInvalid,
                Conditions.of(query),
                IdempotencyHeader.read(headers));
    }

    /** Refuses the options that are for bare values, in a request that spells out its records. */
    void requireNone() {
        String given = key != null ? "key" : keyField != null ? "key_field" : skipsInvalid ? "on_invalid" : null;
        if (given != null) {
            throw invalid("the query parameter '" + given
                    + "' is for lines and arrays of values; leave it out of a {\"records\": [...]} request");
        }
    }
}
