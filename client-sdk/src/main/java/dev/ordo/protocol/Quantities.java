package dev.ordo.protocol;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import java.time.Duration;

/** {@link Units} in JSON. */
final class Quantities {
    private Quantities() {}

    /** Takes {@code 1048576} and {@code "1MiB"} alike. */
    static final class Size extends JsonDeserializer<Long> {
        @Override
        public Long deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return Units.parseSize(parser.getText());
        }
    }

    static final class SmallSize extends JsonDeserializer<Integer> {
        @Override
        public Integer deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            long bytes = Units.parseSize(parser.getText());
            if (bytes > Integer.MAX_VALUE) {
                throw ProblemException.invalid("%s is too large".formatted(parser.getText()));
            }
            return (int) bytes;
        }
    }

    static final class DurationReader extends JsonDeserializer<Duration> {
        @Override
        public Duration deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return Units.parseDuration(parser.getText());
        }
    }

    static final class DurationWriter extends JsonSerializer<Duration> {
        @Override
        public void serialize(Duration duration, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeString(Units.formatDuration(duration));
        }
    }
}
