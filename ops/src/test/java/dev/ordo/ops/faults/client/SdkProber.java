package dev.ordo.ops.faults.client;

import dev.ordo.client.From;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import java.util.List;

/** Asks for tails, and reads the last records up to the tail. Both must be fresh. */
final class SdkProber extends Client {
    private final Sdk sdk;

    SdkProber(Seat seat, Sdk sdk) {
        super(seat);
        this.sdk = sdk;
    }

    @Override
    void step() throws InterruptedException {
        Log log = anyOf(Log.ALL);
        Topic topic = sdk.topicOf(List.of(log));
        long start = history.now();
        if (random.nextInt(4) > 0) {
            long next = topic.tail().nextOffset();
            history.add(new Operation.Tail(name, log, start, history.now(), next));
        } else {
            Positions positions = new Positions(this, List.of(log), Operation.Read.ANYWHERE);
            try (Reader reader = topic.read(From.last(20))) {
                reader.untilTail().forEach(positions::add);
                positions.endPage(start, true);
            }
        }
        Thread.sleep(random.nextInt(80));
    }
}
