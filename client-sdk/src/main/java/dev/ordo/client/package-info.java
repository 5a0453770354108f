/**
 * The Java SDK. Start at {@link dev.ordo.client.Ordo}.
 *
 * <p>Three kinds of thread meet here. The application's own fill batches ({@code WriteQueue}) and decode records
 * ({@code Reader}). One event loop talks to brokers, and holds the retry rules ({@code LogWriter}, {@code
 * Subscription}). One callback thread completes the futures that applications see ({@code Callbacks}), so that their
 * code can never hold up the loop. Compression ({@code Compressor}) and each subscriber of a {@code Flow.Publisher}
 * ({@code EntryPublisher}) have further threads, while they are in use.
 */
@NullMarked
package dev.ordo.client;

import org.jspecify.annotations.NullMarked;
