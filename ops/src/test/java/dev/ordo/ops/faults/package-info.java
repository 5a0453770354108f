/**
 * Tests the guarantees on real broker processes: clients record a history while faults strike, and a checker holds it
 * against every replica. Read {@link dev.ordo.ops.faults.Trial} first, and docs/fault-testing.md for the commands.
 */
package dev.ordo.ops.faults;
