/**
 * Brokers as child processes, for {@code ordo dev}, the benchmark and tests. Read {@link
 * dev.ordo.ops.process.LocalCluster} first. One thread drives a cluster; each child has a thread that reads its output.
 */
@NullMarked
package dev.ordo.ops.process;

import org.jspecify.annotations.NullMarked;
