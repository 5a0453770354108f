package dev.ordo.ops.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** How long a workload ran before it was measured, and whether it had stopped improving by then. */
record WarmUp(Duration duration, boolean level) {
    private static final Duration SLICE = Duration.ofSeconds(2);
    private static final double LEAST_GAIN = 1.05;

    interface Work {
        /** Work that cannot be cut short may take longer than the slice. */
        Run run(Duration slice) throws IOException, InterruptedException;
    }

    static WarmUp untilLevel(Work work, Duration longest) throws IOException, InterruptedException {
        List<Run> slices = new ArrayList<>();
        long start = System.nanoTime();
        Duration spent = Duration.ZERO;
        while (spent.compareTo(longest) < 0 && !isLevel(slices)) {
            Duration left = longest.minus(spent);
            Duration slice = left.compareTo(SLICE) < 0 ? left : SLICE;
            slices.add(work.run(slice));
            spent = Duration.ofNanos(System.nanoTime() - start);
        }
        return new WarmUp(spent, isLevel(slices));
    }

    /** At a fixed rate only the cost of a record shows that the compilers are still at work, so both are watched. */
    static boolean isLevel(List<Run> slices) {
        return slices.size() >= 4
                && gain(slices, run -> run.get(Metric.RECORDS_PER_SECOND)) < LEAST_GAIN
                && gain(slices, run -> 1 / run.cpuPerRecord()) < LEAST_GAIN;
    }

    @Override
    public String toString() {
        return (level ? "level after " : "not yet level after ") + duration.toSeconds() + " s";
    }

    /** The last two slices over the two before them. */
    private static double gain(List<Run> slices, ToDoubleFunction<Run> figure) {
        double[] last = slices.subList(slices.size() - 4, slices.size()).stream()
                .mapToDouble(figure)
                .toArray();
        return (last[2] + last[3]) / (last[0] + last[1]);
    }
}
