package dev.ordo.protocol;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The body of a request to create a topic. A null leaves the choice to the broker. */
public record TopicSettings(
        @Nullable Ordering ordering,
        @Nullable Integer shards,
        @Nullable Integer replicas,
        @Nullable Batch batch) {

    /** Bounds on how a shard merges appends. */
    public record Batch(
            @Nullable Integer lingerMs,
            @Nullable Integer maxRecords,

            @JsonDeserialize(using = SizeDeserializer.class) @Nullable
            Integer maxBytes) {}

    /** Takes {@code 1048576} and {@code "1MiB"} alike. */
    static final class SizeDeserializer extends JsonDeserializer<Integer> {
        @Override
        public Integer deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            long bytes = Units.parseSize(parser.getText());
            if (bytes > Integer.MAX_VALUE) {
                throw ProblemException.invalid("%s is too large".formatted(parser.getText()));
            }
            return (int) bytes;
        }
    }
}
