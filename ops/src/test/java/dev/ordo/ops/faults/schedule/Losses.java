package dev.ordo.ops.faults.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Data that a fault destroyed, and that its broker has not yet made up for. Nothing is promised once a majority has lost
 * some, so no other is destroyed meanwhile. Health alone would not do: a cluster is healthy until it notices a loss.
 */
final class Losses {
    /** @param mended goes by the broker's disk, since its counters die with it */
    record Loss(String what, BooleanSupplier mended) {}

    private final List<Loss> losses = new ArrayList<>();

    void add(Loss loss) {
        losses.add(loss);
    }

    List<String> outstanding() {
        losses.removeIf(loss -> loss.mended().getAsBoolean());
        return losses.stream().map(Loss::what).toList();
    }
}
