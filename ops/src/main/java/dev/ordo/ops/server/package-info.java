/**
 * The verbs that run brokers: {@code server} and {@code dev}. The main thread starts a broker and waits; a signal
 * interrupts it, and it stops what it started. Read {@link dev.ordo.ops.server.ServerCommand} first.
 */
@NullMarked
package dev.ordo.ops.server;

import org.jspecify.annotations.NullMarked;
