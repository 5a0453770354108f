package dev.ordo.ops.faults.check;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where the replicas of each Raft group are at one time. Brokers go by their ids.
 *
 * @param racks of every broker that there has been
 * @param members those that have not left
 * @param evacuated those that have ever been told to leave, whether or not that was taken back
 */
public record Survey(
        Map<String, Group> groups, Map<Integer, String> racks, Set<Integer> members, Set<Integer> evacuated) {
    /**
     * One group.
     *
     * @param wanted how many replicas it should have
     * @param placed the brokers that the metadata names for it; null for a group whose placement the API does not show
     * @param stored a broker for each folder that it has
     */
    public record Group(int wanted, List<Integer> placed, List<Integer> stored) {
        List<Integer> shown() {
            return placed == null ? List.of() : placed;
        }
    }

    /** How many replicas are placed on a broker that had none of their group then. */
    public long arrivalsSince(Survey earlier) {
        return earlier.groups.entrySet().stream()
                .filter(then -> !then.getValue().shown().isEmpty())
                .flatMap(then -> placementOf(then.getKey()).stream()
                        .filter(broker -> !then.getValue().shown().contains(broker)))
                .count();
    }

    List<Integer> placementOf(String group) {
        return groups.containsKey(group) ? groups.get(group).shown() : List.of();
    }

    long racksOf(Stream<Integer> brokers) {
        return brokers.map(racks::get).distinct().count();
    }
}
