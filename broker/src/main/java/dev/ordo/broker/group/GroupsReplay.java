package dev.ordo.broker.group;

import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Message;
import dev.ordo.raft.StateMachine;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A coordinator's state machine in a recovery, where it has no Raft group and answers nobody. */
public final class GroupsReplay implements StateMachine<List<Message.Reply>> {
    /** A committed offset that was beyond what is left of its log. */
    public record Rewind(String group, int shard, long from, long to) {}

    private final GroupTable table;

    public GroupsReplay(int logs) {
        table = new GroupTable(logs);
    }

    @Override
    public List<Message.Reply> apply(ByteBuffer entry) {
        return table.apply(entry);
    }

    @Override
    public byte[] save() {
        return table.save();
    }

    @Override
    public void restore(byte[] state) {
        table.restore(state);
    }

    public boolean isSealed() {
        return table.isSealed();
    }

    /**
     * Sends every member away, and brings each commit back to its log's limit. Left beyond it, a group would skip the new
     * records that take those offsets.
     */
    public List<Rewind> fit(List<Long> limits) {
        List<Rewind> rewinds = new ArrayList<>();
        for (Group.Saved group : table.groups().stream().map(Group::save).toList()) {
            group.members()
                    .forEach(member ->
                            table.apply(new Step.Leave(new GroupCall.Leave(group.name(), member.name(), null))));
            for (int shard = 0; shard < limits.size(); shard++) {
                Long committed = group.claims().get(shard).committed();
                if (committed != null && committed > limits.get(shard)) {
                    table.apply(new Step.Reset(group.name(), Map.of(shard, limits.get(shard))));
                    rewinds.add(new Rewind(group.name(), shard, committed, limits.get(shard)));
                }
            }
        }
        return rewinds;
    }
}
