package dev.ordo.ops.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.terminal.Wiring.End;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
    @Test
    void aLongJobShowsOnATerminalAndIsWipedAtItsEnd() {
        assertThat(shownAfter(Duration.ofSeconds(2), End.TERMINAL))
                .matches("\r\033\\[KSending: 10.0 MiB of 40.0 MiB \\(25%\\), 5.0 MiB/s\r\033\\[K");
    }

    @Test
    void aShortJobShowsNothing() {
        assertThat(shownAfter(Duration.ofMillis(900), End.TERMINAL)).isEmpty();
    }

    @Test
    void aLogFileGetsNothing() {
        assertThat(shownAfter(Duration.ofSeconds(2), End.FILE)).isEmpty();
    }

    private static String shownAfter(Duration time, End messages) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                OutputStream.nullOutputStream(),
                new PrintStream(err, true, UTF_8),
                Map.of(),
                new Wiring(End.FILE, End.FILE, messages));
        AtomicLong clock = new AtomicLong();
        try (Progress progress = new Progress(terminal, "Sending", true, clock::get)) {
            clock.addAndGet(time.toNanos());
            progress.show(10 << 20, 40 << 20);
        }
        return err.toString(UTF_8);
    }
}
