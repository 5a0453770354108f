package dev.ordo.broker.metadata;

import dev.ordo.raft.StateMachine;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** The metadata group's state machine. */
final class MetadataState implements StateMachine<Metadata> {
    private static final StoredJson FORMAT = new StoredJson("the cluster's metadata", 1);

    private record Saved(List<Member> members, List<Topic> topics, int nextReplicaNumber) {}

    private final Consumer<Metadata> publish;
    private Metadata metadata;

    MetadataState(Metadata founding, Consumer<Metadata> publish) {
        this.publish = publish;
        metadata = founding;
    }

    static byte[] encode(Object value) {
        return FORMAT.encode(value);
    }

    @Override
    public Metadata apply(ByteBuffer entry) {
        return become(FORMAT.decode(entry, Change.class).applyTo(metadata));
    }

    @Override
    public byte[] save() {
        return encode(new Saved(metadata.members(), metadata.topics(), metadata.nextReplicaNumber()));
    }

    @Override
    public void restore(byte[] state) {
        Saved saved = FORMAT.decode(ByteBuffer.wrap(state), Saved.class);
        become(new Metadata(saved.members(), saved.topics(), saved.nextReplicaNumber()));
    }

    private Metadata become(Metadata next) {
        metadata = next;
        publish.accept(next);
        return next;
    }
}
