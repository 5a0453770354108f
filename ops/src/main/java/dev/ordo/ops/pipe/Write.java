package dev.ordo.ops.pipe;

import dev.ordo.client.Receipts;
import dev.ordo.client.Topic;
import org.jspecify.annotations.Nullable;

/** One way to get an input's records into a topic. It notes each record that it sends in the {@link Deliveries}. */
interface Write {
    /** Returns only if all of the input is durable. However it ends, it sends nothing more afterwards. */
    void run(Input input, Topic topic) throws InterruptedException;

    /** The answer, if the input went in as one append. */
    default @Nullable Receipts receipts() {
        return null;
    }
}
