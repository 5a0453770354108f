package dev.ordo.broker.http;

import dev.ordo.broker.security.Caller;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps from a scrape the series of topics that its caller may not know of. */
final class MetricsFilter {
    private static final Pattern TOPIC_LABEL = Pattern.compile("[{,]topic=\"([^\"]+)\"");

    private MetricsFilter() {}

    static String visibleTo(Caller caller, String scrape) {
        if (caller.seesAllTopics()) {
            return scrape;
        }
        return scrape.lines()
                .filter(line -> {
                    Matcher topic = TOPIC_LABEL.matcher(line);
                    return !topic.find() || caller.sees(topic.group(1));
                })
                .collect(Collectors.joining("\n", "", "\n"));
    }
}
