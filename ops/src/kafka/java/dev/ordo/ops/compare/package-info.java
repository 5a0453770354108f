/**
 * The Kafka side of the benchmark, and the command that runs both sides. Built only under the Maven profile {@code
 * kafka}. Read {@link dev.ordo.ops.compare.CompareCommand} first; the threads are those of {@link dev.ordo.ops.bench}.
 */
@NullMarked
package dev.ordo.ops.compare;

import org.jspecify.annotations.NullMarked;
