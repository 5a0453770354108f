package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * A change to a topic's settings, as a JSON merge patch (RFC 7396): a field that it leaves out stays, and a null restores
 * the default. It is immutable.
 */
public final class TopicPatch {
    private final ObjectNode fields;

    private TopicPatch(ObjectNode fields) {
        this.fields = fields;
    }

    /** Sets each field of {@code settings} that is not null. */
    public static TopicPatch of(TopicSettings settings) {
        return fromJson(Json.write(settings));
    }

    /** Throws an {@code invalid_request} that names a field which is unknown or of the wrong type. */
    public static TopicPatch fromJson(byte[] body) {
        Json.readRequest(body, TopicSettings.class);
        return new TopicPatch(Json.readRequest(body, ObjectNode.class));
    }

    /**
     * This patch, and the default for one more field. Throws {@code invalid_request} if there is no such field.
     *
     * @param field as JSON names it, such as {@code retention} or {@code retention.max_age}
     */
    public TopicPatch reset(String field) {
        ObjectNode more = fields.deepCopy();
        String[] path = field.split("\\.", 2);
        if (path.length == 1) {
            more.putNull(field);
        } else if (!more.path(path[0]).isNull()) {
            objectAt(more, path[0]).putNull(path[1]);
        }
        return fromJson(Json.write(more));
    }

    /** The settings after this patch, with a null wherever the default applies. */
    public TopicSettings applyTo(TopicSettings current) {
        ObjectNode merged = of(current).fields;
        merge(fields, merged);
        return Json.readRequest(Json.write(merged), TopicSettings.class);
    }

    public byte[] toJson() {
        return Json.write(fields);
    }

    @Override
    public String toString() {
        return new String(toJson(), UTF_8);
    }

    private static void merge(JsonNode patch, ObjectNode target) {
        patch.properties().forEach(field -> {
            if (field.getValue().isObject()) {
                merge(field.getValue(), objectAt(target, field.getKey()));
            } else {
                target.set(field.getKey(), field.getValue());
            }
        });
    }

    private static ObjectNode objectAt(ObjectNode parent, String name) {
        return parent.get(name) instanceof ObjectNode child ? child : parent.putObject(name);
    }
}
