package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the JSON shapes, in snake case. Requests are read strictly, so that a misspelt field is never
 * ignored, and responses leniently, so that a newer broker may say more.
 */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .addModule(new SimpleModule()
                    .addSerializer(Duration.class, new Quantities.DurationWriter())
                    .addDeserializer(Duration.class, new Quantities.DurationReader()))
            .build();
    private static final ObjectReader LENIENT = MAPPER.reader()
            .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .with(
                    DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE,
                    DeserializationFeature.USE_LONG_FOR_INTS);

    private Json() {}

    /** Null fields are left out. */
    public static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Throws an {@code invalid_request} that names the field and the cure. No body means {@code {}}. */
    public static <T> T readRequest(byte[] body, Class<T> type) {
        return read(MAPPER.reader(), body.length == 0 ? "{}".getBytes(UTF_8) : body, type);
    }

    /** Ignores fields that it does not know. */
    public static <T> T readResponse(byte[] body, Class<T> type) {
        return read(LENIENT, body, type);
    }

    private static <T> T read(ObjectReader reader, byte[] body, Class<T> type) {
        try {
            T value = reader.forType(type).readValue(body);
            if (value == null) {
                throw ProblemException.invalid("the body must be one JSON object");
            }
            return value;
        } catch (JsonMappingException e) {
            throw ProblemException.invalid(explain(e));
        } catch (IOException e) {
            throw ProblemException.invalid(explainSyntax(e));
        }
    }

    private static String explain(JsonMappingException e) {
        String field = e.getPath().stream()
                .map(step -> Objects.requireNonNullElse(step.getFieldName(), String.valueOf(step.getIndex())))
                .collect(Collectors.joining("."));
        if (e instanceof UnrecognizedPropertyException unknown) {
            return "unknown field '%s'; the fields here are %s"
                    .formatted(field, list(unknown.getKnownPropertyIds().stream()));
        }
        if (e.getCause() instanceof ProblemException cause) {
            return "'%s': %s".formatted(field, cause.problem().detail());
        }
        if (e.getCause() instanceof InputCoercionException) {
            return "'%s' is out of range".formatted(field);
        }
        if (e instanceof MismatchedInputException mismatch) {
            return field.isEmpty()
                    ? "the body must be one JSON object"
                    : "'%s' must be %s".formatted(field, describe(mismatch.getTargetType()));
        }
        return explainSyntax(e);
    }

    private static String explainSyntax(IOException e) {
        if (e instanceof JsonProcessingException json && json.getLocation() != null) {
            JsonLocation at = json.getLocation();
            // What Jackson adds in brackets is about its own settings.
            String reason =
                    json.getOriginalMessage().replaceFirst("(?s) \\((start marker|for \\w+ starting) at .*", "");
            return "the body is not valid JSON at line %d, column %d: %s"
                    .formatted(at.getLineNr(), at.getColumnNr(), reason);
        }
        return "the body is not valid JSON: " + e.getMessage();
    }

    private static String describe(@Nullable Class<?> type) {
        if (type == null || type.isRecord()) {
            return "an object";
        }
        if (type.isEnum()) {
            return "one of " + list(Arrays.stream(type.getEnumConstants())).toLowerCase(Locale.ROOT);
        }
        return switch (type.getSimpleName()) {
            case "Integer", "int", "Long", "long" -> "a whole number";
            case "Boolean", "boolean" -> "true or false";
            case "List", "ArrayList" -> "an array";
            default -> "a string";
        };
    }

    private static String list(Stream<?> names) {
        return names.map(Object::toString).sorted().collect(Collectors.joining(", "));
    }
}
