package dev.ordo.client;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** The answer to an append: a receipt for each event, in their order. It cannot be changed. */
public final class Receipts extends AbstractList<Receipt> implements RandomAccess {
    private final List<Receipt> receipts;
    private final boolean duplicate;

    Receipts(List<Receipt> receipts, boolean duplicate) {
        this.receipts = receipts;
        this.duplicate = duplicate;
    }

    /** Whether this call wrote nothing, because an earlier one with its idempotency key had written it all. */
    public boolean duplicate() {
        return duplicate;
    }

    /**
     * The offset after the last event. In one log, that is what the next append's {@link Condition#nextOffset} expects.
     *
     * @throws IndexOutOfBoundsException if there were no events
     */
    public long nextOffset() {
        return get(size() - 1).offset() + 1;
    }

    @Override
    public Receipt get(int index) {
        return receipts.get(index);
    }

    @Override
    public int size() {
        return receipts.size();
    }
}
