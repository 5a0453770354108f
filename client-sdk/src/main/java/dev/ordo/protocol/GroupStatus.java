package dev.ordo.protocol;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A consumer group as it is now.
 *
 * @param members the names of the live members, oldest first
 * @param lag the records that are not yet committed; null while a shard has no leader to say where it ends
 * @param overtaken whether any shard is
 * @param shards left out of a list of groups
 */
public record GroupStatus(
        String name,
        List<String> members,
        @JsonInclude @Nullable Long lag,
        boolean overtaken,
        @Nullable List<Shard> shards) {

    /**
     * The group's place in one shard.
     *
     * @param member who reads it, if anyone does
     * @param committed null until the first commit
     * @param startOffset null, like the two after it, while the shard has no leader
     * @param overtaken whether records were trimmed before the group committed them; it reads on only after a reset
     */
    @JsonInclude
    public record Shard(
            int shard,
            @Nullable String member,
            @Nullable Long committed,
            @Nullable Long startOffset,
            @Nullable Long nextOffset,
            @Nullable Long lag,
            boolean overtaken) {}
}
