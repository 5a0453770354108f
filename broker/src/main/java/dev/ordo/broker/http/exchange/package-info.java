/**
 * What every HTTP endpoint is made of: the request and its strict query, the body, the deadline, and the response.
 * Start with {@link dev.ordo.broker.http.exchange.Exchange}. All of it belongs to the connection's event loop.
 */
@NullMarked
package dev.ordo.broker.http.exchange;

import org.jspecify.annotations.NullMarked;
