package dev.ordo.ops.pipe;

import dev.ordo.client.Topic;
import java.time.Duration;

/** One way to get an input's records into a topic. */
interface Write {
    /** How long an interrupted command waits to learn what became of the records that it has sent. */
    Duration PATIENCE_AFTER_SIGNAL = Duration.ofSeconds(5);

    /** Returns only if all of the input is durable. */
    void run(Input input, Topic topic) throws InterruptedException;

    /** However {@link #run} ended, and if it never began. Ask once the client is closed, when nothing can change it. */
    Written written();
}
