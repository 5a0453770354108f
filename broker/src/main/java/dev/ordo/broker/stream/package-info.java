/**
 * The broker's end of the stream protocol, which the SDK speaks. Start with {@link
 * dev.ordo.broker.stream.StreamConnection}.
 *
 * <p>Nothing here looks inside a batch. State belongs to the socket's event loop, but the reply to a request goes
 * straight from the thread that completes it to the socket's queue, with no hand-off of its own.
 */
@NullMarked
package dev.ordo.broker.stream;

import org.jspecify.annotations.NullMarked;
