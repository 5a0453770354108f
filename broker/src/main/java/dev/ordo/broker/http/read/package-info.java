/**
 * Reads over HTTP. Start with {@code PageRead}, which alternates between a {@code Sweep} of the logs for records and a
 * {@code Watch} for new ones. A stream begins the same way, and goes on as a {@code Follower}; those at a log's tail
 * share its {@code Feed}.
 *
 * <p>It runs on the connection's event loop, except that a large page is printed on a worker, while the loop leaves
 * that read alone. Only feeds are shared between loops.
 */
@NullMarked
package dev.ordo.broker.http.read;

import org.jspecify.annotations.NullMarked;
