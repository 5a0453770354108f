/** The Java SDK, and the protocol that it shares with the broker. */
@NullMarked
package dev.ordo.client;

import org.jspecify.annotations.NullMarked;
