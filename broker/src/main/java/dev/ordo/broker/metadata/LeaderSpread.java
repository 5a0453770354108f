package dev.ordo.broker.metadata;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/**
 * Picks the preferred leaders, evenly within each topic and then over the cluster. The broker with too many may share no group
 * with the one that has too few, so a lead can be passed along a chain of brokers.
 */
final class LeaderSpread {
    private LeaderSpread() {}

    static void spread(List<Draft> drafts, IntPredicate mayGain) {
        Collection<List<Draft>> topics = drafts.stream()
                .collect(groupingBy(draft -> draft.inTopic, LinkedHashMap::new, toList()))
                .values();
        for (boolean improved = true; improved; ) {
            improved = false;
            for (List<Draft> topic : topics) {
                while (passOne(topic, mayGain)) {
                    improved = true;
                }
            }
        }
    }

    private static boolean passOne(List<Draft> topic, IntPredicate mayGain) {
        Map<Integer, List<Draft>> byLeader = topic.stream().collect(groupingBy(Draft::leader, TreeMap::new, toList()));
        return byLeader.keySet().stream().anyMatch(from -> passFrom(from, byLeader, mayGain));
    }

    /** Searches breadth first, so the chain is as short as can be. */
    private static boolean passFrom(int from, Map<Integer, List<Draft>> byLeader, IntPredicate mayGain) {
        Map<Integer, Draft> reachedBy = new HashMap<>();
        Deque<Integer> frontier = new ArrayDeque<>(List.of(from));
        while (!frontier.isEmpty()) {
            for (Draft draft : byLeader.getOrDefault(frontier.remove(), List.of())) {
                for (int to : draft.brokers()) {
                    if (to == from || !mayGain.test(to) || reachedBy.putIfAbsent(to, draft) != null) {
                        continue;
                    }
                    if (gains(draft, from, to)) {
                        for (int broker = to; broker != from; ) {
                            broker = giveLead(requireNonNull(reachedBy.get(broker)), broker);
                        }
                        return true;
                    }
                    frontier.add(to);
                }
            }
        }
        return false;
    }

    private static boolean gains(Draft draft, int from, int to) {
        int inTopic = draft.inTopic.leaders(from) - draft.inTopic.leaders(to);
        return inTopic > 1 || (inTopic == 1 && draft.inCluster.leaders(from) - draft.inCluster.leaders(to) > 1);
    }

    /** Returns who had it. */
    private static int giveLead(Draft draft, int to) {
        int from = draft.leader();
        List<Integer> brokers = new ArrayList<>(draft.brokers());
        Collections.swap(brokers, 0, brokers.indexOf(to));
        draft.place(brokers);
        return from;
    }
}
