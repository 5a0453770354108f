package dev.ordo.ops.bench;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Named curves on two logarithmic axes, as SVG. Its texts are the benchmark's own, and hold no markup. */
record Chart(String xTitle, String yTitle, Map<String, List<Point>> curves) {
    record Point(double x, double y, String label) {}

    private static final int LEFT = 70;
    private static final int RIGHT = 620;
    private static final int TOP = 20;
    private static final int BOTTOM = 380;
    static final List<String> COLOURS = List.of("#0072b2", "#009e73", "#d55e00", "#7b3294");

    /** Maps the logarithms from low to high to the pixels from start to end. */
    private record Axis(double low, double high, int start, int end) {
        long pixel(double value) {
            return Math.round(start + (Math.log10(value) - low) / (high - low) * (end - start));
        }

        /** 1, 2 and 5 in each decade. */
        List<BigDecimal> ticks() {
            return IntStream.rangeClosed((int) Math.floor(low), (int) high)
                    .boxed()
                    .flatMap(decade -> IntStream.of(1, 2, 5).mapToObj(digit -> BigDecimal.valueOf(digit, -decade)))
                    .filter(tick -> Math.log10(tick.doubleValue()) >= low && Math.log10(tick.doubleValue()) <= high)
                    .toList();
        }
    }

    String svg() {
        Axis x = axis(Point::x, LEFT, RIGHT);
        Axis y = axis(Point::y, BOTTOM, TOP);
        StringBuilder svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" width="740" height="430" font-family="sans-serif" font-size="12">
                <rect width="740" height="430" fill="white"/>
                <text x="345" y="420" text-anchor="middle">%s</text>
                <text transform="translate(20 200) rotate(-90)" text-anchor="middle">%s</text>
                """.formatted(xTitle, yTitle));
        for (BigDecimal tick : x.ticks()) {
            svg.append("""
                    <path d="M%1$s %2$sV%3$s" stroke="#ddd"/><text x="%1$s" y="%3$s" dy="16" text-anchor="middle">%4$s</text>
                    """.formatted(x.pixel(tick.doubleValue()), TOP, BOTTOM, tick.toPlainString()));
        }
        for (BigDecimal tick : y.ticks()) {
            svg.append("""
                    <path d="M%2$s %1$sH%3$s" stroke="#ddd"/><text x="%2$s" y="%1$s" dx="-6" dy="4" text-anchor="end">%4$s</text>
                    """.formatted(y.pixel(tick.doubleValue()), LEFT, RIGHT, tick.toPlainString()));
        }
        int index = 0;
        for (Map.Entry<String, List<Point>> curve : curves.entrySet()) {
            String corners = curve.getValue().stream()
                    .map(point -> x.pixel(point.x()) + "," + y.pixel(point.y()))
                    .collect(joining(" "));
            svg.append("""
                    <g fill="%1$s"><polyline points="%2$s" fill="none" stroke="%1$s" stroke-width="2"/>
                    <text x="%3$s" y="%4$s" font-weight="bold">%5$s</text>
                    """.formatted(
                    COLOURS.get(index % COLOURS.size()), corners, RIGHT + 16, BOTTOM - 20 * index, curve.getKey()));
            curve.getValue()
                    .forEach(point -> svg.append("""
                    <circle cx="%1$s" cy="%2$s" r="4"/><text x="%1$s" y="%2$s" dy="-9" text-anchor="middle" font-size="10">%3$s</text>
                    """.formatted(x.pixel(point.x()), y.pixel(point.y()), point.label())));
            svg.append("</g>\n");
            index++;
        }
        return svg.append("</svg>\n").toString();
    }

    private Axis axis(ToDoubleFunction<Point> coordinate, int start, int end) {
        DoubleSummaryStatistics range = curves.values().stream()
                .flatMap(List::stream)
                .mapToDouble(coordinate)
                .summaryStatistics();
        return new Axis(Math.log10(range.getMin() / 1.5), Math.log10(range.getMax() * 1.5), start, end);
    }
}
