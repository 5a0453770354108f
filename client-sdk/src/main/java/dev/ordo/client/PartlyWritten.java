package dev.ordo.client;

import dev.ordo.protocol.Problem;
import java.util.function.IntFunction;

/** An append to a whole sharded topic that some shards took and others did not. */
public final class PartlyWritten extends OrdoException {
    private final IntFunction<Receipt> receipts;

    PartlyWritten(Problem problem, IntFunction<Receipt> receipts) {
        super(problem);
        this.receipts = receipts;
    }

    /** The receipt for the event at this index of the append, or else its own failure, thrown. */
    public Receipt receipt(int index) {
        return receipts.apply(index);
    }
}
