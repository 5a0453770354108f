package dev.ordo.broker.retention;

import dev.ordo.storage.log.ShardLog;

/** The records that a log keeps for its readers. A sequencer's own log holds only their order. */
public interface Contents {
    long startOffset();

    long bytes();

    /** The last offset between two appends from which the log holds this many bytes. It may lie before the start. */
    long offsetKeeping(long bytes);

    static Contents of(ShardLog log) {
        return new Contents() {
            @Override
            public long startOffset() {
                return log.startOffset();
            }

            @Override
            public long bytes() {
                return log.bytes();
            }

            @Override
            public long offsetKeeping(long bytes) {
                return log.offsetKeeping(bytes);
            }
        };
    }
}
