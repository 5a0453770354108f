/**
 * The faults, and the seeded order in which they strike. {@link dev.ordo.ops.faults.schedule.Fault} lists them. They
 * run one after another on the thread of the run, and each undoes itself before it returns. Changes of the
 * cluster stay.
 */
package dev.ordo.ops.faults.schedule;
