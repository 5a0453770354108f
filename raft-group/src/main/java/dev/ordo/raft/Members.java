package dev.ordo.raft;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A group's configuration as it is stored. The old lists are empty except during a change of members. */
record Members(List<String> voters, List<String> learners, List<String> oldVoters, List<String> oldLearners) {
    static Members of(LogEntry entry) {
        return new Members(
                names(entry.getPeers()),
                names(entry.getLearners()),
                names(entry.getOldPeers()),
                names(entry.getOldLearners()));
    }

    static Members of(SnapshotMeta meta) {
        return new Members(
                meta.getPeersList(), meta.getLearnersList(), meta.getOldPeersList(), meta.getOldLearnersList());
    }

    static Members decode(ByteBuffer bytes) {
        List<List<String>> lists = Arrays.stream(
                        US_ASCII.decode(bytes.duplicate()).toString().split(";", -1))
                .map(list -> list.isEmpty() ? List.<String>of() : List.of(list.split(",", -1)))
                .toList();
        return new Members(lists.get(0), lists.get(1), lists.get(2), lists.get(3));
    }

    byte[] encode() {
        return Stream.of(voters, learners, oldVoters, oldLearners)
                .map(list -> String.join(",", list))
                .collect(joining(";"))
                .getBytes(US_ASCII);
    }

    void copyTo(LogEntry entry) {
        entry.setPeers(peers(voters));
        entry.setLearners(peers(learners));
        if (!oldVoters.isEmpty()) {
            entry.setOldPeers(peers(oldVoters));
            entry.setOldLearners(peers(oldLearners));
        }
    }

    SnapshotMeta.Builder toSnapshotMeta() {
        return SnapshotMeta.newBuilder()
                .addAllPeers(voters)
                .addAllLearners(learners)
                .addAllOldPeers(oldVoters)
                .addAllOldLearners(oldLearners);
    }

    private static List<String> names(@Nullable List<PeerId> peers) {
        return peers == null ? List.of() : peers.stream().map(PeerId::toString).toList();
    }

    private static List<PeerId> peers(List<String> names) {
        return names.stream().map(PeerId::parsePeer).toList();
    }
}
