package dev.ordo.broker.metadata;

import dev.ordo.protocol.Json;
import dev.ordo.raft.StateMachine;
import dev.ordo.storage.StorageException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** The metadata group's state machine. Its entries and its checkpoint are a version byte and then JSON. */
final class MetadataState implements StateMachine<Metadata> {
    private static final byte VERSION = 1;

    private record Saved(List<Member> members, List<Topic> topics, int nextReplicaNumber) {}

    private final Consumer<Metadata> publish;
    private Metadata metadata;

    MetadataState(Metadata founding, Consumer<Metadata> publish) {
        this.publish = publish;
        metadata = founding;
    }

    static byte[] encode(Object value) {
        byte[] json = Json.write(value);
        return ByteBuffer.allocate(1 + json.length).put(VERSION).put(json).array();
    }

    @Override
    public Metadata apply(ByteBuffer entry) {
        return become(decode(entry, Change.class).applyTo(metadata));
    }

    @Override
    public byte[] save() {
        return encode(new Saved(metadata.members(), metadata.topics(), metadata.nextReplicaNumber()));
    }

    @Override
    public void restore(byte[] state) {
        Saved saved = decode(ByteBuffer.wrap(state), Saved.class);
        become(new Metadata(saved.members(), saved.topics(), saved.nextReplicaNumber()));
    }

    private Metadata become(Metadata next) {
        metadata = next;
        publish.accept(next);
        return next;
    }

    private static <T> T decode(ByteBuffer bytes, Class<T> type) {
        StorageException.requireFormat("the cluster's metadata", bytes.get(), VERSION);
        byte[] json = new byte[bytes.remaining()];
        bytes.get(json);
        return Json.readRequest(json, type);
    }
}
