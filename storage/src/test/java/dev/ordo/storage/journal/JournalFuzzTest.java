package dev.ordo.storage.journal;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.ordo.storage.Bytes;
import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.Forces;
import dev.ordo.storage.file.Room;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.params.provider.MethodSource;

class JournalFuzzTest extends JournalFixture {
    private static final int BLOCKS = 4;
    private static final List<Change.Type> TYPES = List.of(Change.Type.values());

    static Stream<byte[]> journalChanges() {
        return Stream.of(
                        Change.entry(1, new JournalEntry(1, 2, (byte) 3, data(1, 5))),
                        Change.vote(1, new Vote(2, "peer")),
                        Change.marker(Change.Type.RESET, 1, 9))
                .map(change -> ByteBuffer.allocate(change.size())
                        .put(change.header().duplicate())
                        .put(change.data().duplicate())
                        .array())
                .flatMap(bytes -> Stream.of(bytes, withUnknownType(bytes)));
    }

    private static byte[] withUnknownType(byte[] change) {
        return ByteBuffer.wrap(change.clone()).put(8, (byte) -1).array();
    }

    /** The input is the body of a frame. What parses must be usable, and survive a frame of its own. */
    @MethodSource
    @FuzzTest
    void journalChanges(byte[] input) {
        ByteBuffer body = withChecksums(input);
        Frame.parse(body, 0, 0);
        for (Change change = Change.parse(body); change != null; change = Change.parse(body)) {
            assertThat(change.type()).isNotNull();
            ByteBuffer alone = body.slice(body.position() - change.size(), change.size());
            Frame frame = Frame.of(1, 1, List.of(change));
            assertThat(Frame.parse(frame.encode(7), 0, 7).changesIn(alone)).hasSize(1);
        }
    }

    static Stream<byte[]> journalRecovery() {
        return Stream.of(new byte[] {0, 1, 1, 0, 1, 0, 1, 2, 1, 0, 2, 0, 4, 3, 1, 2, 2, 0, 5, 4, 3, 1, 0, 0});
    }

    /**
     * Each six bytes put an intact or torn frame on some block. The journal must refuse the result, or else serve all its
     * entries, take another, and still have that after a restart.
     */
    @MethodSource
    @FuzzTest
    void journalRecovery(byte[] input) {
        try (Forces skipped = new Forces(path -> {})) {
            writeFrames(ByteBuffer.wrap(input));
            try {
                reopen();
            } catch (DamagedDataException refused) {
                return;
            }
            GroupLog log = journal.log(1);
            for (long index = log.firstIndex(); index <= log.lastIndex(); index++) {
                assertThat(log.read(index)).isEqualTo(data(index, 10));
            }
            append(2, 1, 10);
            reopen();
            assertThat(journal.log(2).read(1)).isEqualTo(data(1, 10));
            close();
        }
    }

    private void writeFrames(ByteBuffer script) {
        Disk.deleteTree(directory());
        FileList list = new FileList(directory());
        byte[][] files = new byte[3][BLOCKS * Frame.BLOCK];
        while (script.remaining() >= 6) {
            int block = (script.get() & 0xff) % (files.length * BLOCKS);
            long sequence = script.get();
            long oldestNeeded = script.get();
            Change.Type type = TYPES.get((script.get() & 0xff) % TYPES.size());
            long index = 1L + (script.get() & 0xff);
            boolean torn = script.get() < 0;
            Change change = type == Change.Type.ENTRY
                    ? Change.entry(1, new JournalEntry(index, 1, (byte) 0, data(index, 10)))
                    : Change.marker(type, 1, index);
            ByteBuffer.wrap(files[block / BLOCKS])
                    .position(block % BLOCKS * Frame.BLOCK)
                    .put(Frame.of(sequence, oldestNeeded, List.of(change)).encode(list.salt()))
                    .put(
                            torn
                                    ? ByteBuffer.allocate(Change.HEADER_BYTES)
                                    : change.header().duplicate())
                    .put(change.data().duplicate());
        }
        for (byte[] content : files) {
            Bytes.overwrite(list.create(content.length, Room.Claim.OPTIONAL).path(), 0, content);
        }
    }

    private static ByteBuffer withChecksums(byte[] input) {
        ByteBuffer body = ByteBuffer.wrap(Arrays.copyOf(input, input.length));
        for (int at = 0; input.length - at >= Change.HEADER_BYTES; ) {
            long size = Change.HEADER_BYTES + Integer.toUnsignedLong(body.getInt(at + 4));
            if (size > input.length - at) {
                break;
            }
            CRC32C crc = new CRC32C();
            crc.update(input, at + 4, (int) size - 4);
            body.putInt(at, (int) crc.getValue());
            at += (int) size;
        }
        return body;
    }
}
