/**
 * Consumer groups. A topic's groups share one Raft group, their coordinator, which is made when the first of them is.
 *
 * <p>Read {@code Group} for the rules and {@code GroupTable} for the state machine; neither knows the time. {@link
 * dev.ordo.broker.group.Coordinator} serves calls while it leads, and keeps the {@code Leases} in memory, so a member that
 * only stays alive writes nothing. Event loops, the apply thread and a timer all come here, under the table's lock.
 */
@NullMarked
package dev.ordo.broker.group;

import org.jspecify.annotations.NullMarked;
