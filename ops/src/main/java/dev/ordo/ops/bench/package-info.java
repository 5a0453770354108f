/**
 * The benchmark: one driver for any {@link dev.ordo.ops.bench.Service}. Read {@link dev.ordo.ops.bench.Benchmark} for
 * the order of events and {@link dev.ordo.ops.bench.Load} for what is timed. The main thread sends, a second thread
 * reads, and acknowledgements arrive on the threads of the service's client.
 */
@NullMarked
package dev.ordo.ops.bench;

import org.jspecify.annotations.NullMarked;
