package dev.ordo.broker.http.append;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.http.append.ProducerPool.Producer;
import dev.ordo.protocol.LogId;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ProducerPoolTest {
    private static final LogId LOG = new LogId(new UUID(0, 1), 0);
    private final ProducerPool pool = new ProducerPool(2);

    @Test
    void theOldestGoesWhenThePoolIsFull() {
        for (int id = 1; id <= 3; id++) {
            pool.giveBack(new Producer(LOG, id, 0), 0);
        }
        assertThat(pool.borrow(LOG, 0).id()).isEqualTo(3);
        assertThat(pool.borrow(LOG, 0).id()).isEqualTo(2);
        assertThat(pool.borrow(LOG, 0)).isNull();
    }

    @Test
    void idleProducersAndThoseOfDeletedTopicsGo() {
        pool.giveBack(new Producer(LOG, 1, 0), 0);
        assertThat(pool.borrow(LOG, TimeUnit.HOURS.toNanos(1))).isNull();
        pool.giveBack(new Producer(LOG, 2, 0), 0);
        pool.forget(LOG.topicId());
        assertThat(pool.borrow(LOG, 0)).isNull();
    }
}
