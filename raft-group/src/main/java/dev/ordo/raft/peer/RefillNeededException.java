package dev.ordo.raft.peer;

import org.jspecify.annotations.Nullable;

/** This broker may have forgotten a vote or an entry. It must not vote again before it has been refilled from empty. */
public final class RefillNeededException extends RuntimeException {
    public RefillNeededException(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }
}
