package dev.ordo.raft;

/** The group had no leader that could finish the request. A proposal that ends so may still commit. */
public final class NoLeaderException extends RuntimeException {
    NoLeaderException(String message) {
        super(message, null, false, false);
    }
}
