package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.TOLERANCE_LOWERED;

import dev.ordo.ops.faults.check.Survey.Group;
import dev.ordo.ops.faults.history.Anomalies;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks of where replicas are. */
public final class Placements {
    private Placements() {}

    /**
     * No group is on fewer brokers or in fewer racks than it was, unless its topic now asks for fewer replicas. A broker
     * that must leave may have been the last of its rack, so its rack is not held against the group.
     */
    public static void wereNotWeakened(Survey before, Survey now, Anomalies anomalies) {
        now.groups().forEach((name, group) -> {
            List<Integer> then = before.placementOf(name);
            long brokers = group.shown().stream().distinct().count();
            long racksThen =
                    now.racksOf(then.stream().filter(broker -> !now.evacuated().contains(broker)));
            if (brokers < Math.min(then.size(), group.wanted())
                    || now.racksOf(group.shown().stream()) < Math.min(racksThen, group.wanted())) {
                anomalies.add(
                        TOLERANCE_LOWERED,
                        () -> "%s went from %s to %s, in the racks %s".formatted(name, then, group, now.racks()));
            }
        });
    }

    /** What may not be so once nothing moves any more. */
    public static List<String> misplacedAtRest(Survey survey) {
        List<String> misplaced = new ArrayList<>();
        survey.groups()
                .forEach((name, group) -> flawOf(group, survey)
                        .ifPresent(flaw -> misplaced.add("%s %s: %s".formatted(name, flaw, group))));
        return misplaced;
    }

    private static Optional<String> flawOf(Group group, Survey survey) {
        List<Integer> stored = group.stored();
        Set<Integer> placed = Set.copyOf(group.placed() == null ? stored : group.placed());
        if (!placed.containsAll(stored) || stored.size() > Math.min(placed.size(), group.wanted())) {
            return Optional.of("has a replica left behind");
        }
        if (stored.size() < Math.max(placed.size(), group.wanted())) {
            return Optional.of("lacks a replica");
        }
        if (survey.racksOf(stored.stream()) < Math.min(group.wanted(), survey.racksOf(survey.members().stream()))) {
            return Optional.of("could be in more of the racks " + survey.racks());
        }
        return Optional.empty();
    }
}
