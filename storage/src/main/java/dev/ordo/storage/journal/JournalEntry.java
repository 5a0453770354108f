package dev.ordo.storage.journal;

import dev.ordo.storage.file.Payloads;
import java.nio.ByteBuffer;

/** A Raft entry. The journal interprets neither its kind nor its data, which can be up to 32 MiB. */
public record JournalEntry(long index, long term, byte kind, ByteBuffer data) {
    public JournalEntry {
        data = Payloads.checked(data);
    }
}
