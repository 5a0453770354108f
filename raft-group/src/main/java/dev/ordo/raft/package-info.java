/**
 * Raft groups: JRaft, on Ordo's journal, checkpoints and peer links. Nothing here knows of topics.
 *
 * <p>Read {@link dev.ordo.raft.RaftGroup} and {@link dev.ordo.raft.StateMachine} first, then
 * {@link dev.ordo.raft.RaftHost}, which holds what the groups of a broker share. The rest fills JRaft's extension points.
 *
 * <p>A leader changes who the members are in {@code LineupChanges}.
 *
 * <p>Damage is found by reads and by {@code Scrubber}, and mended by {@code RangeRepair} and {@code CheckpointRepairs}.
 *
 * <p>JRaft gives each group a <em>disk thread</em>, which writes to the journal, and an <em>apply thread</em>, which runs
 * the state machine. Messages are handled on the event loop where that cannot block, and on a worker otherwise.
 */
@NullMarked
package dev.ordo.raft;

import org.jspecify.annotations.NullMarked;
