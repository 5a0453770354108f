package dev.ordo.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Part of the list of topics. The cursor asks for the next part, and is null on the last. */
public record TopicPage(
        List<TopicDescription> topics, @Nullable String cursor) {}
