/** The ordo command, local clusters and the benchmark. */
@NullMarked
package dev.ordo.ops;

import org.jspecify.annotations.NullMarked;
