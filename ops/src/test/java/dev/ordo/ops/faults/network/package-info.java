/**
 * Proxies on loopback that carry all traffic between brokers and from clients, and can hold it up or lose it. Read
 * {@link dev.ordo.ops.faults.network.Network} first. Each direction of each connection has a thread.
 */
package dev.ordo.ops.faults.network;
