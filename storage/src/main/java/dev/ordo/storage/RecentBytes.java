package dev.ordo.storage;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The broker's one budget for payloads that stay in memory after they were written. The oldest goes first.
 *
 * <p>An owner holds only a ticket, so eviction needs no call back and takes none of the owner's locks. Looking a ticket
 * up takes no lock at all.
 */
public final class RecentBytes {
    /** A ticket that never finds anything. */
    public static final long NO_TICKET = 0;

    /** Charged for the objects around each payload, or tiny ones could fill the heap. */
    static final int ITEM_OVERHEAD = 160;

    private static final int MAX_ITEMS = 1 << 18;

    private final long budgetBytes;
    private final AtomicReferenceArray<@Nullable Object> items;
    private final int[] sizes;

    // Tickets in [oldest, next) are held.
    private volatile long oldest = 1;
    private long next = 1;
    private long usedBytes;

    public RecentBytes(long budgetBytes) {
        if (budgetBytes < 0) {
            throw new IllegalArgumentException("the budget cannot be negative: " + budgetBytes);
        }
        this.budgetBytes = budgetBytes;
        sizes = new int[(int) Math.min(MAX_ITEMS, budgetBytes / ITEM_OVERHEAD + 1)];
        items = new AtomicReferenceArray<>(sizes.length);
    }

    /** Holds an item by reference and returns its ticket. One that exceeds the whole budget is not held. */
    public synchronized long keep(Object item, int payloadBytes) {
        int size = payloadBytes + ITEM_OVERHEAD;
        if (size > budgetBytes) {
            return NO_TICKET;
        }
        while (usedBytes + size > budgetBytes || next - oldest == sizes.length) {
            long evicted = oldest;
            oldest = evicted + 1; // Before the slot changes, or a reader could take its next tenant for this one.
            items.set(slot(evicted), null);
            usedBytes -= sizes[slot(evicted)];
        }
        items.set(slot(next), item);
        sizes[slot(next)] = size;
        usedBytes += size;
        return next++;
    }

    /** The item of a ticket, or null once it was evicted. */
    public @Nullable Object find(long ticket) {
        Object item = items.get(slot(ticket));
        return ticket >= oldest ? item : null;
    }

    public synchronized long usedBytes() {
        return usedBytes;
    }

    private int slot(long ticket) {
        return (int) (ticket % sizes.length);
    }
}
