/**
 * A broker: its settings, and the one place where its parts are wired together. Read {@link dev.ordo.broker.Broker}, then {@code Assembly}.
 */
@NullMarked
package dev.ordo.broker;

import org.jspecify.annotations.NullMarked;
