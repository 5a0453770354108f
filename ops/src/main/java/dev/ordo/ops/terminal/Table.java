package dev.ordo.ops.terminal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Rows under a heading, printed in aligned columns. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... heading) {
        rows.add(List.of(heading));
    }

    public void add(Object... cells) {
        rows.add(Arrays.stream(cells).map(String::valueOf).toList());
    }

    public String text() {
        return render(rows, "", "  ", "");
    }

    public String markdown() {
        List<List<String>> ruled = new ArrayList<>(rows);
        ruled.add(1, Collections.nCopies(rows.get(0).size(), "---"));
        return render(ruled, "| ", " | ", " |");
    }

    private static String render(List<List<String>> rows, String before, String between, String after) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            Arrays.setAll(
                    widths, column -> Math.max(widths[column], row.get(column).length()));
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            String line = IntStream.range(0, widths.length)
                    .mapToObj(column -> row.get(column)
                            + " ".repeat(widths[column] - row.get(column).length()))
                    .collect(Collectors.joining(between, before, after));
            text.append(line.stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
