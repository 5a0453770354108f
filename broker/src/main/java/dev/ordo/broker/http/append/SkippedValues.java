package dev.ordo.broker.http.append;

import dev.ordo.protocol.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What {@code on_invalid=skip} left out of one request. All of it is counted, and the first of it is explained. */
final class SkippedValues {
    private static final int MAX_EXPLAINED = 100;

    private final List<Map<String, Object>> explained = new ArrayList<>();
    private int count;

    void add(String unit, long number, Problem problem) {
        if (count++ < MAX_EXPLAINED) {
            Map<String, Object> entry = new LinkedHashMap<>();
            entry.put(unit, number);
            entry.put("code", problem.code());
            entry.put("detail", problem.detail());
            explained.add(entry);
        }
    }

    int count() {
        return count;
    }

    /** The fields that an answer gains. */
    Map<String, Object> report() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("skipped_count", count);
        fields.put("skipped", explained);
        return fields;
    }
}
