package dev.ordo.client;

import dev.ordo.protocol.LogId;

/**
 * Where the writes to one log go.
 *
 * @param shownAs the shard that receipts name, which is 0 for every shard of a global topic
 */
record Destination(LogId shard, int shownAs) {}
