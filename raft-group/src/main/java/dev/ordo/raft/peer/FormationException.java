package dev.ordo.raft.peer;

/** This broker cannot be part of the cluster that its settings name. The message says why, in one line. */
public final class FormationException extends RuntimeException {
    FormationException(String message) {
        super(message);
    }
}
