/**
 * The verbs that manage a cluster: {@code topic} and {@code cluster}. Each is one SDK call on the main thread.
 */
@NullMarked
package dev.ordo.ops.admin;

import org.jspecify.annotations.NullMarked;
