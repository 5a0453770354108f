package dev.ordo.protocol;

import java.util.UUID;

/** One shard of one topic. The topic goes by id, so a request can never reach a later topic of the same name. */
public record LogId(UUID topicId, int shard) {}
