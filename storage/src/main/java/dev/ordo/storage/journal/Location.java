package dev.ordo.storage.journal;

/**
 * Where a change is, packed into a long so that an index of entries is a plain array: the turn of its file, then its
 * position there. A file gets the next <i>turn</i> each time it is put to use, so locations grow in the order of
 * writing, and one in a recycled file never names that file's new content. Locations are not stored.
 */
final class Location {
    static final long NONE = 0;

    private Location() {}

    static long of(long turn, int position) {
        return turn << Integer.SIZE | position;
    }

    static long turn(long location) {
        return location >>> Integer.SIZE;
    }

    static int position(long location) {
        return (int) location;
    }
}
