package dev.ordo.ops.faults.client;

import dev.ordo.client.ProducerOptions;

/** A {@link Fencer} with a producer, so that a rival's fence falls among batches that are in flight. */
final class PipeliningFencer extends Fencer {
    private static final int MOST_BURSTS = 8;
    private static final int MOST_RECORDS = 20;

    private final Sdk sdk;

    PipeliningFencer(Seat seat, Api api, Sdk sdk) {
        super(seat, api);
        this.sdk = sdk;
    }

    @Override
    boolean writeUnder(long epoch) throws InterruptedException {
        try (Pipeline pipeline =
                new Pipeline(this, sdk.topicOf(LOG), ProducerOptions.defaults().withEpoch(epoch))) {
            for (int burst = 0; burst < MOST_BURSTS; burst++) {
                if (!pipeline.send(LOG, random.nextInt(1, MOST_RECORDS))) {
                    return false;
                }
                Thread.sleep(random.nextInt(30));
            }
            return true;
        }
    }
}
