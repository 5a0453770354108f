/**
 * How the SDK reaches brokers. Not for applications: its types are public only for {@code dev.ordo.client}.
 *
 * <p>{@link dev.ordo.client.transport.AdminClient} blocks its caller on the JDK's HTTP client, so a program that only
 * manages topics never loads Netty. All the rest belongs to the one event loop of {@link
 * dev.ordo.client.transport.Streams}, which is the place to start.
 */
@NullMarked
package dev.ordo.client.transport;

import org.jspecify.annotations.NullMarked;
