/**
 * The verbs that move records: {@code produce} and {@code consume}. They handle bytes, never characters, on the main
 * thread. Read {@link dev.ordo.ops.pipe.ProduceCommand} first.
 */
@NullMarked
package dev.ordo.ops.pipe;

import org.jspecify.annotations.NullMarked;
