package dev.ordo.raft;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import dev.ordo.storage.CheckpointFile;
import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.StorageException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A group's state as of one Raft index, without its records: those are the shard log up to {@code nextOffset}. All of
 * this is the same on every replica.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Checkpoint(SnapshotMeta meta, long nextOffset, byte[] state) {
    private static final byte VERSION = 1;

    /** A checkpoint as one replica stores it, with the manifest of that replica's segments. */
    record Stored(Checkpoint checkpoint, byte[] manifest) {
        /** Throws {@link dev.ordo.storage.DamagedDataException} if the file fails its checksum. */
        static @Nullable Stored load(CheckpointFile file) {
            return file.load().map(Stored::decode).orElse(null);
        }

        /** Why a journal that starts at an index does not continue a checkpoint, or the lack of one; null if it does. */
        static @Nullable String misfit(@Nullable Stored stored, long firstIndex) {
            if (stored == null) {
                return firstIndex > 1 ? "missing" : null;
            }
            return firstIndex > stored.checkpoint.meta.getLastIncludedIndex() + 1 ? "older than the journal" : null;
        }

        byte[] encode() {
            SnapshotMeta meta = checkpoint.meta();
            byte[] members = Members.of(meta).encode();
            byte[] state = checkpoint.state();
            ByteBuffer out = ByteBuffer.allocate(
                            1 + 3 * Long.BYTES + 3 * Integer.BYTES + members.length + state.length + manifest.length)
                    .put(VERSION)
                    .putLong(meta.getLastIncludedIndex())
                    .putLong(meta.getLastIncludedTerm())
                    .putLong(checkpoint.nextOffset());
            for (byte[] part : new byte[][] {members, state, manifest}) {
                out.putInt(part.length).put(part);
            }
            return out.array();
        }

        static Stored decode(byte[] bytes) {
            try {
                return decode(ByteBuffer.wrap(bytes));
            } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
                throw new DamagedDataException("a checkpoint is malformed: it must come from another replica");
            }
        }

        private static Stored decode(ByteBuffer in) {
            StorageException.requireFormat("a checkpoint", in.get(), VERSION);
            long index = in.getLong();
            long term = in.getLong();
            long nextOffset = in.getLong();
            SnapshotMeta meta = Members.decode(ByteBuffer.wrap(part(in)))
                    .toSnapshotMeta()
                    .setLastIncludedIndex(index)
                    .setLastIncludedTerm(term)
                    .build();
            return new Stored(new Checkpoint(meta, nextOffset, part(in)), part(in));
        }

        private static byte[] part(ByteBuffer in) {
            int length = in.getInt();
            byte[] part = new byte[Objects.checkIndex(length, in.remaining() + 1)];
            in.get(part);
            return part;
        }
    }

    /**
     * A checkpoint as a leader offers it to a follower. It travels whole in the one text field that JRaft's request has
     * for the purpose, so the leader need not remember what it offered to whom.
     *
     * @param source the replica to copy the records from
     * @param startOffset where its log starts. A trim after the checkpoint can have put that past the checkpoint's end
     */
    record Offer(Checkpoint checkpoint, ReplicaId source, long startOffset) {
        /** The replicas that may have the records, the likeliest first. */
        List<ReplicaId> sourcesFor(ReplicaId self) {
            Members members = Members.of(checkpoint.meta());
            Stream<ReplicaId> others = Stream.of(members.voters(), members.oldVoters(), members.learners())
                    .flatMap(List::stream)
                    .map(name -> ReplicaId.of(PeerId.parsePeer(name)));
            return Stream.concat(Stream.of(source), others)
                    .filter(replica -> replica.broker() != self.broker())
                    .distinct()
                    .toList();
        }

        String encode() {
            Base64.Encoder base64 = Base64.getEncoder();
            return String.join(
                    " ",
                    source.peerId().toString(),
                    Long.toString(startOffset),
                    base64.encodeToString(new Stored(checkpoint, new byte[0]).encode()));
        }

        static Offer decode(String text) {
            String[] parts = text.split(" ", 3);
            return new Offer(
                    Stored.decode(Base64.getDecoder().decode(parts[2])).checkpoint(),
                    ReplicaId.of(PeerId.parsePeer(parts[0])),
                    Long.parseLong(parts[1]));
        }
    }
}
