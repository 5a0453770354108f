package dev.ordo.raft;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.util.Endpoint;

/**
 * A member of a Raft group. It holds no address, so a broker can move; and it is never used twice, so a replica that lost
 * its log can never be taken for the one that had it.
 *
 * @param incarnation which of the data directories that this broker id has had
 * @param number unique in the cluster, for good
 */
public record ReplicaId(int broker, int incarnation, int number) {
    public ReplicaId {
        if (broker < 1 || incarnation < 1 || number < 1) {
            throw new IllegalArgumentException("not a replica: %d, %d, %d".formatted(broker, incarnation, number));
        }
    }

    static ReplicaId of(PeerId peer) {
        return new ReplicaId(brokerOf(peer.getEndpoint()), peer.getPort(), peer.getIdx());
    }

    static int brokerOf(Endpoint endpoint) {
        return Integer.parseInt(endpoint.getIp(), 1, endpoint.getIp().length(), 10);
    }

    /** In JRaft's {@code host:port:index} form, as in {@code b2:1:17}. */
    PeerId peerId() {
        return new PeerId("b" + broker, incarnation, number);
    }
}
