/**
 * The broker processes under test, their disks, and what can be learnt from them. Read {@link
 * dev.ordo.ops.faults.cluster.Cluster} first. The thread of the schedule drives them all.
 */
package dev.ordo.ops.faults.cluster;
