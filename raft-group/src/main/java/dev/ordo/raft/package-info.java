/** Raft groups over JRaft, the peer transport and failure detection. */
@NullMarked
package dev.ordo.raft;

import org.jspecify.annotations.NullMarked;
