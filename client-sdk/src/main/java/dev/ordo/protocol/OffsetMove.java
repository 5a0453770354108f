package dev.ordo.protocol;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What a reset does to a group's committed offset in one shard.
 *
 * @param from null if nothing was committed
 */
@JsonInclude
public record OffsetMove(int shard, @Nullable Long from, long to) {}
