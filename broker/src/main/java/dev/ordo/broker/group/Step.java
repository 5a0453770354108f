package dev.ordo.broker.group;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Membership;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One change to a topic's groups, with all that it needs to know of the topic's shards. A Raft entry holds many. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "step")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Step.Begin.class, name = "begin"),
    @JsonSubTypes.Type(value = Step.Sync.class, name = "sync"),
    @JsonSubTypes.Type(value = Step.Commit.class, name = "commit"),
    @JsonSubTypes.Type(value = Step.Leave.class, name = "leave"),
    @JsonSubTypes.Type(value = Step.Reset.class, name = "reset"),
    @JsonSubTypes.Type(value = Step.Delete.class, name = "delete"),
    @JsonSubTypes.Type(value = Step.Seal.class, name = "seal")
})
sealed interface Step {
    record Entry(List<Step> steps) {}

    /** Changes nothing. Once it is applied, every step that was proposed before it has been applied or never will be. */
    record Begin() implements Step {}

    /** It has the tails of all shards if the member starts from the latest, and the group needs them. */
    record Sync(
            Membership who,
            boolean afresh,
            GroupCall.Terms terms,
            @Nullable List<Long> tails) implements Step {}

    record Commit(GroupCall.Commit commit) implements Step {}

    /** At the member's wish, or because its lease has ended. */
    record Leave(GroupCall.Leave leave) implements Step {}

    record Reset(String group, Map<Integer, Long> offsets) implements Step {}

    record Delete(String group) implements Step {}

    /** Refuses everything from here on, because the topic is being deleted. */
    record Seal() implements Step {}
}
