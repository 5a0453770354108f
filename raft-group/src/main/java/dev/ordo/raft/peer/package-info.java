/**
 * The links between brokers: calls and replies over TCP, who may join them, and who is up.
 *
 * <p>Read {@link dev.ordo.raft.peer.PeerNetwork} first. {@code Diallers} opens connections, {@code Gate} checks
 * certificates, {@code Doorkeeper} judges the other broker, and {@code Formation} decides where this one belongs.
 *
 * <p>Each connection belongs to one Vert.x event loop, on which its
 * handlers run; calls can be made from any thread.
 */
@NullMarked
package dev.ordo.raft.peer;

import org.jspecify.annotations.NullMarked;
