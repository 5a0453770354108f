/**
 * The users of a cluster under test, each on a thread of its own. {@link dev.ordo.ops.faults.client.Clients} lists
 * them. A client only records what it asked and was told; the checks judge that later.
 */
package dev.ordo.ops.faults.client;
