/**
 * The broker's client port: the HTTP API, and the door to the stream protocol. Start with {@link
 * dev.ordo.broker.http.FrontEnd}, then {@code Api}, which lists the paths.
 *
 * <p>Each event loop has an {@code Api} of its own, and a request stays on its connection's loop, so only the budgets
 * are shared between threads. Parsing or printing more than a little goes to a worker.
 */
@NullMarked
package dev.ordo.broker.http;

import org.jspecify.annotations.NullMarked;
