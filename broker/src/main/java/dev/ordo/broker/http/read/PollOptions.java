package dev.ordo.broker.http.read;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.ordo.broker.recordjson.Encoding;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.GroupNames;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Units;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a polling member asked for. */
record PollOptions(String member, @Nullable String cursor, GroupCall.Terms terms, ReadOptions read) {
    enum End {
        EARLIEST,
        LATEST
    }

    record Body(
            @Nullable String member,
            @Nullable String cursor,
            @JsonProperty("wait") @Nullable Duration maxWait,
            @Nullable Duration lease,
            @Nullable Long limit,
            @Nullable String maxBytes,
            @Nullable Encoding encoding,
            @Nullable End start) {

        PollOptions check() {
            if (limit != null && limit < 1) {
                throw ProblemException.invalid("'limit' must be at least 1");
            }
            return new PollOptions(
                    GroupNames.checkMember(member),
                    // A script's variable is empty before its first poll.
                    cursor == null || cursor.isEmpty() ? null : cursor,
                    new GroupCall.Terms(requireNonNullElse(lease, GroupCall.Terms.DEFAULT_LEASE), start == End.LATEST),
                    ReadOptions.ofPage(
                            requireNonNullElse(encoding, Encoding.AUTO),
                            limit,
                            maxBytes == null ? null : Units.parseSize(maxBytes),
                            requireNonNullElse(maxWait, Duration.ZERO)));
        }
    }
}
