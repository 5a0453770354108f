package dev.ordo.storage.powercut;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PowerCutTest {
    private static final int LIVES = 12;

    @TempDir
    Path scratch;

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("powercut.seeds", 2));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void nothingAcknowledgedIsLostWheneverThePowerFails(long seed) throws IOException {
        new Simulation(scratch, seed, path -> false).run(LIVES);
    }

    /** The control: were a loss not found here, the test above would show nothing. */
    @ParameterizedTest(name = "{0}")
    @ValueSource(
            strings = {
                "data",
                "data/identity.tmp",
                "data/journal",
                "data/journal/files.tmp",
                "data/journal/\\d+.journal",
                "data/replicas",
                "data/replicas/\\d+",
                "checkpoint.tmp",
                "segments",
                "segments/\\d+",
                "segments/\\d+/.*cq4"
            })
    void dataIsLostWithoutTheForceOf(String pattern) {
        assertThatThrownBy(() -> {
                    for (long seed = 1; seed <= 20; seed++) {
                        new Simulation(scratch, seed, path -> path.toString().matches(".*/" + pattern)).run(LIVES);
                    }
                })
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("lost data");
    }
}
