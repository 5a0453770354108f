/**
 * The verbs that manage a cluster: {@code topic}, {@code group} and {@code cluster}. Each is a few SDK calls on the main thread. Read
 * {@link dev.ordo.ops.admin.TopicCommand} first.
 */
@NullMarked
package dev.ordo.ops.admin;

import org.jspecify.annotations.NullMarked;
