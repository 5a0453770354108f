/**
 * What the clients asked and were told. Read {@link dev.ordo.ops.faults.history.Operation} first. Every client thread
 * writes to one {@link dev.ordo.ops.faults.history.History}. Records are named by ids and kept as runs, so a history
 * grows with the calls and not with the records.
 */
package dev.ordo.ops.faults.history;
