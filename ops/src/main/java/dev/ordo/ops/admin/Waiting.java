package dev.ordo.ops.admin;

import static java.util.Objects.requireNonNull;

import dev.ordo.client.Ordo;
import dev.ordo.ops.terminal.Progress;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.RebalanceStatus;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a verb whose work goes on after the cluster has taken it on. */
final class Waiting {
    private static final Duration FOR_EVER = Duration.ofDays(36_500);

    /** An election can hold things up for a moment, which is not worth a line. */
    private static final int LOOKS_BEFORE_SAYING = 10;

    @Option(names = "--wait", description = "Wait until it is done, and show the progress.")
    boolean wait;

    @Option(names = "--max-wait", paramLabel = "TIME", description = "Wait, but fail after so long. The work goes on.")
    @Nullable
    Duration limit;

    boolean isAsked() {
        return wait || limit != null;
    }

    RebalanceStatus untilSettled(Ordo ordo, Terminal terminal) {
        return until(
                ordo,
                terminal,
                "Moving",
                cluster -> requireNonNull(cluster.rebalance()).settled());
    }

    /** Says each obstacle once, so that a script's log shows it too. */
    RebalanceStatus until(Ordo ordo, Terminal terminal, String activity, Predicate<ClusterStatus> done) {
        Map<String, Integer> seen = new HashMap<>();
        try (Progress progress = new Progress(terminal, activity, true)) {
            ClusterStatus last = ordo.maintenance().awaitUntil(limit == null ? FOR_EVER : limit, cluster -> {
                RebalanceStatus moves = requireNonNull(cluster.rebalance());
                if (done.test(cluster)) {
                    return true;
                }
                moves.waitingFor().stream()
                        .filter(obstacle -> seen.merge(obstacle, 1, Integer::sum) == LOOKS_BEFORE_SAYING)
                        .forEach(obstacle -> progress.makeWayFor(() -> terminal.say("Waiting. " + obstacle + ".")));
                progress.show(summary(moves));
                return false;
            });
            return requireNonNull(last.rebalance());
        }
    }

    static String summary(RebalanceStatus status) {
        long copied = status.moves().stream()
                .mapToLong(RebalanceStatus.Move::copiedRecords)
                .sum();
        long total = status.moves().stream()
                .mapToLong(RebalanceStatus.Move::totalRecords)
                .sum();
        return "%d under way%s, %d to come"
                .formatted(
                        status.moves().size(),
                        total == 0 ? "" : " (%d%% of %d records)".formatted(100 * copied / total, total),
                        status.pending());
    }
}
