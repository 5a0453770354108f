package dev.ordo.broker.metadata;

import dev.ordo.protocol.Json;
import dev.ordo.storage.StorageException;
import java.nio.ByteBuffer;

/**
 * The format of a state machine's entries and checkpoints that is a version byte and then JSON.
 *
 * @param contents what is stored, for the message that refuses a newer version
 */
public record StoredJson(String contents, int version) {
    public byte[] encode(Object value) {
        byte[] json = Json.write(value);
        return ByteBuffer.allocate(1 + json.length)
                .put((byte) version)
                .put(json)
                .array();
    }

    public <T> T decode(ByteBuffer bytes, Class<T> type) {
        StorageException.requireFormat(contents, bytes.get(), version);
        byte[] json = new byte[bytes.remaining()];
        bytes.get(json);
        return Json.readRequest(json, type);
    }
}
