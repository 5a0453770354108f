package dev.ordo.broker.group;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Shares shards out evenly, and moves no more of them than that takes. */
final class Assignor {
    private Assignor() {}

    /**
     * Returns who should read each shard.
     *
     * @param members oldest first, and at least one
     * @param holders by shard, the member that reads it now
     */
    static List<String> assign(Collection<String> members, List<@Nullable String> holders) {
        Map<String, List<Integer>> held = new LinkedHashMap<>();
        members.forEach(member -> held.put(member, new ArrayList<>()));
        Queue<Integer> spare = new ArrayDeque<>();
        for (int shard = 0; shard < holders.size(); shard++) {
            List<Integer> ofHolder = held.get(holders.get(shard));
            (ofHolder == null ? spare : ofHolder).add(shard);
        }

        // Where the shares cannot be equal, the larger ones go to those who would otherwise have to give a shard up.
        List<Map.Entry<String, List<Integer>>> ranked = new ArrayList<>(held.entrySet());
        ranked.sort(Comparator.comparingInt(member -> -member.getValue().size()));
        for (int rank = 0; rank < ranked.size(); rank++) {
            List<Integer> shards = ranked.get(rank).getValue();
            while (shards.size() > share(rank, ranked.size(), holders.size())) {
                spare.add(shards.remove(shards.size() - 1));
            }
        }

        String[] targets = new String[holders.size()];
        for (int rank = 0; rank < ranked.size(); rank++) {
            List<Integer> shards = ranked.get(rank).getValue();
            while (shards.size() < share(rank, ranked.size(), holders.size())) {
                shards.add(requireNonNull(spare.poll()));
            }
            for (int shard : shards) {
                targets[shard] = ranked.get(rank).getKey();
            }
        }
        return List.of(targets);
    }

    private static int share(int rank, int members, int shards) {
        return shards / members + (rank < shards % members ? 1 : 0);
    }
}
