/**
 * All that the front end knows of the rest of the broker. Start with {@link dev.ordo.broker.core.Logs}.
 *
 * <p>Methods never block and may be called on any thread. Their futures complete on any thread, often one of Raft's:
 * move to a thread of your own before doing real work.
 */
@NullMarked
package dev.ordo.broker.core;

import org.jspecify.annotations.NullMarked;
