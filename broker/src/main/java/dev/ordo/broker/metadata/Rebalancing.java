package dev.ordo.broker.metadata;

import static java.util.Objects.requireNonNullElse;

import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RebalanceRequest;
import dev.ordo.protocol.Units;
import org.jspecify.annotations.Nullable;

/**
 * Whether the cluster is evening itself out, and how quickly it moves replicas for this or any other reason.
 *
 * @param asked from a request, or a change of brokers or of a topic's replicas, until replicas and leaders are spread evenly
 * @param revision counts the requests, so that a late copy of one never undoes the next
 * @param copyRate in bytes a second, for each receiving broker; null leaves it to that broker's setting
 * @param maxMoves how many groups may be moving at once
 */
public record Rebalancing(
        boolean asked, int revision, @Nullable Long copyRate, int maxMoves) {
    static final Rebalancing AT_FIRST = new Rebalancing(false, 0, null, 8);

    private static final long MIN_COPY_RATE = 64 << 10;
    private static final int MOST_MOVES = 64;

    /** The next revision. Throws {@code invalid_request} for a limit that is out of range. */
    public Rebalancing after(RebalanceRequest request) {
        LiveSettings.checkRange("max_moves", request.maxMoves(), 1, MOST_MOVES, String::valueOf);
        String rate = request.copyRate();
        return new Rebalancing(
                true,
                revision + 1,
                rate == null ? copyRate : parseRate(rate),
                requireNonNullElse(request.maxMoves(), maxMoves));
    }

    /** Whether that request was made, though its rebalance may be over. */
    public boolean resultsFrom(Rebalancing request) {
        return withAsked(true).equals(request);
    }

    Rebalancing withAsked(boolean changed) {
        return new Rebalancing(changed, revision, copyRate, maxMoves);
    }

    private static @Nullable Long parseRate(String text) {
        if (text.equalsIgnoreCase(RebalanceRequest.DEFAULT)) {
            return null;
        }
        if (text.equalsIgnoreCase(RebalanceRequest.UNLIMITED)) {
            return Long.MAX_VALUE;
        }
        ProblemException refusal = ProblemException.invalid(
                "'copy_rate' must be a size of 64KiB or more, such as 64MiB, or unlimited, or default; not '%s'"
                        .formatted(text));
        long rate;
        try {
            rate = Units.parseSize(text);
        } catch (ProblemException notASize) {
            throw refusal;
        }
        if (rate < MIN_COPY_RATE) {
            throw refusal;
        }
        return rate;
    }
}
