package dev.ordo.ops.bench;

import java.io.IOException;

/** A system that the benchmark can start on this machine. */
public record Contender(String name, Starter starter) {
    public static final int BROKERS = 3;

    public interface Starter {
        /** Returns once the brokers are ready, and leaves none running if it throws. */
        Service start(Scratch scratch) throws IOException, InterruptedException;
    }
}
