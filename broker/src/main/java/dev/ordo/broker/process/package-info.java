/**
 * Child JVMs that never outlive their parent, for the embedded broker and for local clusters. Read {@link
 * dev.ordo.broker.process.ChildJvm} first. Each child has a thread that reads its output.
 */
@NullMarked
package dev.ordo.broker.process;

import org.jspecify.annotations.NullMarked;
