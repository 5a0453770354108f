package dev.ordo.ops.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.faults.history.Anomalies;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Made-up surveys of one group. Each digit is a broker; 1 and 4 share a rack, and so do 2 and 5. */
class PlacementsTest {
    private static final Map<Integer, String> RACKS = Map.of(1, "a", 2, "b", 3, "c", 4, "a", 5, "b");

    @ParameterizedTest(name = "{5}")
    @CsvSource(delimiter = '|', textBlock = """
            123   | 423  | 3 | '' | false | it moves within a rack
            124   | 123  | 3 | '' | false | it moves to a further rack
            123   | 123  | 5 | '' | false | it has yet to grow
            12345 | 345  | 3 | '' | false | it shrinks as asked
            123   | 124  | 3 | 3  | false | the last broker of a rack leaves
            123   | 12   | 3 | 3  | true  | a replica goes before its successor has come
            12345 | 1234 | 5 | '' | true  | one of five goes
            123   | 122  | 3 | 3  | true  | two replicas are on one broker
            123   | 124  | 3 | '' | true  | it gives up a rack
            12345 | 124  | 3 | '' | true  | it shrinks out of a rack
            """)
    void aMoveLowersNoTolerance(
            String before, String after, int wanted, String evacuated, boolean lowered, String story) {
        Anomalies anomalies = new Anomalies();

        Placements.wereNotWeakened(
                survey(wanted, before, before, ""), survey(wanted, after, after, evacuated), anomalies);

        assertThat(anomalies.list()).as(story).hasSize(lowered ? 1 : 0);
    }

    @ParameterizedTest(name = "{0} wanted, placed on {1}, stored on {2}")
    @CsvSource(delimiter = '|', textBlock = """
            3 | 123  | 321  | '' |
            3 |      | 345  | '' |
            3 | 124  | 124  | 3  |
            3 | 123  | 1234 | '' | left behind
            3 | 123  | 1223 | '' | left behind
            3 | 123  | 423  | '' | left behind
            3 | 1234 | 1234 | '' | left behind
            3 |      | 1234 | '' | left behind
            0 | ''   | 1    | '' | left behind
            3 | 123  | 12   | '' | lacks a replica
            5 | 123  | 123  | '' | lacks a replica
            3 |      | 12   | '' | lacks a replica
            3 | 124  | 124  | '' | more of the racks
            """)
    void atRestEveryReplicaIsInItsPlace(int wanted, String placed, String stored, String gone, String flaw) {
        List<String> found = Placements.misplacedAtRest(survey(wanted, placed, stored, gone));

        assertThat(found).hasSize(flaw == null ? 0 : 1).allMatch(words -> words.contains(flaw));
    }

    private static Survey survey(int wanted, String placed, String stored, String gone) {
        Set<Integer> members = new HashSet<>(RACKS.keySet());
        members.removeAll(brokers(gone));
        Survey.Group group = new Survey.Group(wanted, placed == null ? null : brokers(placed), brokers(stored));
        return new Survey(Map.of("group", group), RACKS, members, Set.copyOf(brokers(gone)));
    }

    private static List<Integer> brokers(String digits) {
        return digits.chars().map(digit -> digit - '0').boxed().toList();
    }
}
