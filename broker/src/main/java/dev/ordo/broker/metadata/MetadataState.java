package dev.ordo.broker.metadata;

import dev.ordo.raft.StateMachine;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** The metadata group's state machine. */
final class MetadataState implements StateMachine<Metadata> {
    private static final StoredJson FORMAT = new StoredJson("the cluster's metadata", 1);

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
        return encode(metadata.contents());
    }

    @Override
    public void restore(byte[] state) {
        become(new Metadata(FORMAT.decode(ByteBuffer.wrap(state), Metadata.Contents.class)));
    }

    private Metadata become(Metadata next) {
        metadata = next;
        publish.accept(next);
        return next;
    }
}
