/**
 * The Java SDK. Start at {@link dev.ordo.client.Ordo}.
 *
 * <p>Three kinds of thread meet here. The application's own fill batches ({@code BatchQueue}) and decode records
 * ({@code Reader}). One event loop talks to brokers, and holds the retry rules ({@code LogWriter}, {@code
 * Subscription}). One callback thread completes the futures that applications see ({@code Callbacks}), so that their
 * code can never hold up the loop.
 */
@NullMarked
package dev.ordo.client;

import org.jspecify.annotations.NullMarked;
