package dev.ordo.storage.log;

/**
 * Gives the disk space of a log's trimmed records back to the file system. Its lock spans that I/O, and appends never take
 * it.
 */
final class Reclamation {
    private final SegmentChain chain;
    private final Staging staging;
    private final Patches patches;
    private volatile long doneBefore;
    private boolean ended;

    Reclamation(SegmentChain chain, Staging staging, Patches patches, Manifest opened) {
        this.chain = chain;
        this.staging = staging;
        this.patches = patches;
        // The last run may have ended between its checkpoint and this work.
        doneBefore = opened.extents().isEmpty()
                ? opened.startOffset()
                : opened.extents().get(0).firstOffset();
    }

    long doneBefore() {
        return doneBefore;
    }

    /** No start may need the records before the offset any more. */
    synchronized void freeBefore(long offset) {
        if (ended || offset <= doneBefore) {
            return;
        }
        // The lists first: a crash must not leave one that names a segment which is gone.
        staging.dropBefore(offset);
        patches.dropBefore(offset);
        if (chain.freeBefore(offset)) {
            doneBefore = offset;
        }
    }

    /** Returns once the files are left alone for good. */
    synchronized void end() {
        ended = true;
    }
}
