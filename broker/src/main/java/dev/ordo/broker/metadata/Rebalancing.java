package dev.ordo.broker.metadata;

import org.jspecify.annotations.Nullable;

/**
 * Whether the cluster is evening itself out, and how quickly it moves replicas for this or any other reason.
 *
 * @param asked from a request or a change of brokers, until replicas and leaders are spread evenly
 * @param copyRate in bytes a second, for each receiving broker; null leaves it to that broker's setting
 * @param maxMoves how many groups may be moving at once
 */
public record Rebalancing(boolean asked, @Nullable Long copyRate, int maxMoves) {
    static final Rebalancing AT_FIRST = new Rebalancing(false, null, 8);

    Rebalancing withAsked(boolean changed) {
        return new Rebalancing(changed, copyRate, maxMoves);
    }
}
