package dev.ordo.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AssignorTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 12, 300})
    void aJoinMovesOnlyTheNewcomersShareAndALeaveOnlyTheLeaversShards(int shards) {
        List<String> members = new ArrayList<>();
        List<String> before = Collections.nCopies(shards, null);
        for (int joined = 1; joined <= 100; joined++) {
            String newcomer = "m" + joined;
            members.add(newcomer);
            List<String> after = Assignor.assign(members, before);

            assertThat(moved(before, after).stream().map(after::get))
                    .hasSize(shards / joined)
                    .allMatch(newcomer::equals);
            assertEven(members, after);
            before = after;
        }
        while (members.size() > 1) {
            String leaver = members.remove(members.size() / 3);
            List<String> after = Assignor.assign(members, before);

            assertThat(moved(before, after).stream().map(before::get)).allMatch(leaver::equals);
            assertEven(members, after);
            before = after;
        }
    }

    private static List<Integer> moved(List<String> before, List<String> after) {
        return IntStream.range(0, after.size())
                .filter(shard -> !after.get(shard).equals(before.get(shard)))
                .boxed()
                .toList();
    }

    private static void assertEven(List<String> members, List<String> heirs) {
        int share = heirs.size() / members.size();
        assertThat(members).containsAll(heirs);
        assertThat(members)
                .allSatisfy(member ->
                        assertThat(Collections.frequency(heirs, member)).isBetween(share, share + 1));
    }
}
