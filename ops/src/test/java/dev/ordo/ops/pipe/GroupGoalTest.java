package dev.ordo.ops.pipe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.protocol.GroupStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupGoalTest {
    /** Each shard ended at 5, and has since grown to 9. It is written as its owner, or -, and its committed offset. */
    @ParameterizedTest(name = "{3}")
    @CsvSource(delimiter = '|', textBlock = """
            me     | me:5 me:7    | true  | what came after the start can wait
            me     | me:5 me:4    | false | one of its shards is behind
            you me | you:0 me:5   | true  | the rest is another's share
            you me | you:0 you:0  | false | its share has not been handed over
            you me | you:0 -:0    | false | its share is between owners
            you me | you:5 you:5  | true  | nothing is left, whoever holds the shards
            you me | you:0        | true  | it stands by
            you    | you:0        | false | its lease has ended, and it will join again
            """)
    void aMemberIsDoneOnlyOnceItsFinalShareIsCommitted(String members, String claims, boolean done, String why) {
        List<GroupStatus.Shard> shards = new ArrayList<>();
        for (String claim : claims.split(" ", -1)) {
            String owner = claim.substring(0, claim.indexOf(':'));
            long committed = Long.parseLong(claim.substring(owner.length() + 1));
            shards.add(new GroupStatus.Shard(
                    shards.size(), owner.equals("-") ? null : owner, committed, 0L, 9L, 9 - committed, false));
        }
        GroupStatus status = new GroupStatus("g", List.of(members.split(" ", -1)), null, false, shards);

        assertThat(new GroupGoal("me", Collections.nCopies(shards.size(), 5L)).isReached(status))
                .as(why)
                .isEqualTo(done);
    }
}
