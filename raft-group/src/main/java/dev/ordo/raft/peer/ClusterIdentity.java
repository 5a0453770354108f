package dev.ordo.raft.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.ordo.storage.Membership;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A cluster, and the data directories that founded it.
 *
 * @param founders each founder's directory id, by broker id
 */
public record ClusterIdentity(UUID id, SortedMap<Integer, UUID> founders) {
    /** The incarnation that a broker has when it founds a cluster. */
    public static final int FIRST_INCARNATION = 1;

    public ClusterIdentity {
        founders = Collections.unmodifiableSortedMap(new TreeMap<>(founders));
    }

    /** The id follows from the founders' random directory ids, so each founder reaches the same one without a vote. */
    public static ClusterIdentity foundedBy(SortedMap<Integer, UUID> founders) {
        return new ClusterIdentity(UUID.nameUUIDFromBytes(text(founders).getBytes(UTF_8)), founders);
    }

    static ClusterIdentity parse(UUID id, String foundersText) {
        SortedMap<Integer, UUID> founders = new TreeMap<>();
        for (String founder : foundersText.split(",", -1)) {
            String[] parts = founder.split("=", 2);
            founders.put(Integer.valueOf(parts[0]), UUID.fromString(parts[1]));
        }
        return new ClusterIdentity(id, founders);
    }

    /** What a member stores in its data directory. */
    public Membership membership(int brokerId, int incarnation) {
        return new Membership(id, brokerId, incarnation, foundersText());
    }

    String foundersText() {
        return text(founders);
    }

    private static String text(Map<Integer, UUID> founders) {
        return founders.entrySet().stream()
                .map(e -> e.getKey() + "=" + e.getValue())
                .collect(joining(","));
    }
}
