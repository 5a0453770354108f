/** A broker for applications' own tests. Start at {@link dev.ordo.broker.embedded.EmbeddedBroker}. */
@NullMarked
package dev.ordo.broker.embedded;

import org.jspecify.annotations.NullMarked;
