package dev.ordo.broker.http.exchange;

import java.time.Duration;

/**
 * How long the front end waits.
 *
 * @param answer from the end of a request to its answer, besides a read's {@code wait}
 * @param attempt for one reply from a log, so that a leader that froze does not use up the whole of {@code answer}
 * @param body for all of a request's body, however steadily it trickles
 * @param idle for a client to take an answer and send the head of its next request
 */
public record Timeouts(Duration answer, Duration attempt, Duration body, Duration idle) {
    /** Answers are promised within 10 s, so the search for one stops a little earlier. */
    public static final Timeouts DEFAULTS = new Timeouts(
            Duration.ofMillis(9_500), Duration.ofSeconds(4), Duration.ofSeconds(60), Duration.ofSeconds(120));
}
