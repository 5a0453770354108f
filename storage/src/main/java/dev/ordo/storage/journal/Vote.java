package dev.ordo.storage.journal;

/** A replica's current term, and whom it voted for in that term: empty for nobody. */
public record Vote(long term, String votedFor) {
    public static final Vote NONE = new Vote(0, "");
}
