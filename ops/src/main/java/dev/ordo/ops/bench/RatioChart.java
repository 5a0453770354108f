package dev.ordo.ops.bench;

import dev.ordo.ops.bench.Result.Spread;
import java.util.List;
import java.util.Map;

/**
 * Ordo's ratios as bars from 1, on a logarithmic axis, as SVG. Its texts are the benchmark's own, and hold no markup.
 *
 * @param rows by workload, then by peer
 */
record RatioChart(List<String> peers, Map<String, Map<String, Spread>> rows) {
    private static final int LEVEL = 400;
    private static final int PIXELS_PER_DOUBLING = 70;
    private static final int MOST_DOUBLINGS = 3;
    private static final int TOP = 50;
    private static final int BAR = 12;

    String svg() {
        int rowHeight = BAR * (peers.size() + 1);
        int bottom = TOP + rowHeight * rows.size();
        StringBuilder svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" width="740" height="%1$s" font-family="sans-serif" font-size="12">
                <rect width="740" height="%1$s" fill="white"/>
                <text x="%2$s" y="%1$s" dy="-8" text-anchor="middle">times as good as Kafka: median and range</text>
                """.formatted(bottom + 44, LEVEL));
        for (int doublings = -MOST_DOUBLINGS; doublings <= MOST_DOUBLINGS; doublings++) {
            String label = doublings < 0 ? "1/" + (1 << -doublings) : String.valueOf(1 << doublings);
            svg.append("""
                    <path d="M%1$s %2$sV%3$s" stroke="%4$s"/><text x="%1$s" y="%3$s" dy="16" text-anchor="middle">%5$s</text>
                    """.formatted(
                            pixel(Math.pow(2, doublings)), TOP - BAR, bottom, doublings == 0 ? "#000" : "#ddd", label));
        }
        for (String peer : peers) {
            svg.append("""
                    <text x="%s" y="22" fill="%s" font-weight="bold">against %s</text>
                    """.formatted(230 + 190 * peers.indexOf(peer), colour(peer), peer));
        }
        int y = TOP;
        for (Map.Entry<String, Map<String, Spread>> row : rows.entrySet()) {
            svg.append("<text x=\"10\" y=\"%s\">%s</text>\n".formatted(y + BAR + 3, row.getKey()));
            for (Map.Entry<String, Spread> ratio : row.getValue().entrySet()) {
                svg.append(bar(y + BAR * peers.indexOf(ratio.getKey()), colour(ratio.getKey()), ratio.getValue()));
            }
            y += rowHeight;
        }
        return svg.append("</svg>\n").toString();
    }

    private static String bar(int y, String colour, Spread ratio) {
        long end = pixel(ratio.median());
        return """
                <rect x="%1$s" y="%2$s" width="%3$s" height="%4$s" fill="%5$s"/><path d="M%6$s %7$sH%8$s" stroke="#000"/>
                <text x="700" y="%7$s" dy="4" text-anchor="end" font-size="11" fill="%5$s">%9$s</text>
                """.formatted(
                        Math.min(LEVEL, end),
                        y,
                        Math.abs(end - LEVEL),
                        BAR - 1,
                        colour,
                        pixel(ratio.min()),
                        y + BAR / 2,
                        pixel(ratio.max()),
                        Metric.format(ratio.median()));
    }

    private String colour(String peer) {
        return Chart.COLOURS.get(2 * peers.indexOf(peer) % Chart.COLOURS.size());
    }

    /** A ratio beyond the axis sticks out a little, and its figure tells the rest. */
    private static long pixel(double ratio) {
        double reach = MOST_DOUBLINGS + 0.5;
        return LEVEL
                + Math.round(PIXELS_PER_DOUBLING * Math.max(-reach, Math.min(reach, Math.log(ratio) / Math.log(2))));
    }
}
