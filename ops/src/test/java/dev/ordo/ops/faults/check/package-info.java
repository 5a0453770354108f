/**
 * Judges a history against what the replicas hold in the end. Read {@link dev.ordo.ops.faults.check.Checker} first.
 * Plain functions with no I/O, in time and memory that grow with the records. To add a check, list it there and give it
 * a doctored history in a test of this package.
 */
package dev.ordo.ops.faults.check;
