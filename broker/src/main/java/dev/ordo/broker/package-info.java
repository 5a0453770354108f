/** Shards, metadata, placement and the HTTP front end. */
@NullMarked
package dev.ordo.broker;

import org.jspecify.annotations.NullMarked;
