/**
 * Appends and fences over HTTP. {@link dev.ordo.broker.http.append.AppendEndpoint} turns the whole body into one batch per shard
 * before it writes any; {@code Delivery} then gets each batch in exactly once, or says that it cannot tell.
 *
 * <p>It runs on the connection's event loop, except that a large body is parsed on a worker.
 */
@NullMarked
package dev.ordo.broker.http.append;

import org.jspecify.annotations.NullMarked;
