package dev.ordo.storage.journal;

/**
 * The journal's sizes.
 *
 * @param fileBytes the size of each file, a multiple of 4 KiB
 * @param budgetBytes the size that the journal tries to stay under; it asks for checkpoints from half of it on
 */
public record JournalOptions(long fileBytes, long budgetBytes) {
    public static final JournalOptions DEFAULT = new JournalOptions(32L << 20, 512L << 20);

    public JournalOptions {
        if (fileBytes < 16 << 10 || fileBytes > 1 << 30 || fileBytes % Frame.BLOCK != 0) {
            throw new IllegalArgumentException(
                    "a journal file must be a multiple of 4 KiB from 16 KiB to 1 GiB, not " + fileBytes + " bytes");
        }
        if (budgetBytes < 2 * fileBytes) {
            throw new IllegalArgumentException(
                    "the journal's budget must hold two files of " + fileBytes + " bytes, but is " + budgetBytes);
        }
    }
}
