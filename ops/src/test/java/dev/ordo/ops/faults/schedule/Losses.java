package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.cluster.BrokerProcess;
import dev.ordo.ops.faults.cluster.Effect;
import java.util.List;

/**
 * Keeps lost data to one broker at a time, since nothing is promised once a majority has lost some. Until that broker
 * has made up for its loss, no other loses any. Faults that destroy nothing go on meanwhile.
 */
final class Losses {
    private BrokerProcess loser;
    private Effect remedy;
    private long remediesBefore;

    /** The broker will have made up for its loss once its count of the remedy has risen. */
    void expect(BrokerProcess broker, Effect remedy, long countBefore) {
        loser = broker;
        this.remedy = remedy;
        remediesBefore = countBefore;
    }

    /** What has not been made up for, in words. A healthy cluster may not yet have noticed it. */
    List<String> outstanding() throws InterruptedException {
        if (loser != null) {
            loser.readMetrics();
            if (loser.count(remedy) <= remediesBefore) {
                return List.of("%s has lost data, and its %s have not risen".formatted(loser, remedy));
            }
            loser = null;
        }
        return List.of();
    }
}
