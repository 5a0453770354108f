package dev.ordo.ops.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.LoggingEvent;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class JsonLogLinesTest {
    @Test
    void aMessageAndItsStackTraceStayOnOneLineWhateverTheyHold() {
        Logger logger = (Logger) LoggerFactory.getLogger("dev.ordo.test");
        Object[] arguments = {"\"a\"\nb"};
        LoggingEvent event =
                new LoggingEvent("", logger, Level.WARN, "Cannot read {}", new IllegalStateException("why"), arguments);

        String line = new JsonLogLines().doLayout(event);

        assertThat(line).endsWith("\n").hasLineCount(1);
        JsonObject fields = new JsonObject(line);
        assertThat(Instant.parse(fields.getString("time"))).isEqualTo(event.getInstant());
        assertThat(fields.getString("level")).isEqualTo("WARN");
        assertThat(fields.getString("message")).isEqualTo("Cannot read \"a\"\nb");
        assertThat(fields.getString("exception")).startsWith("java.lang.IllegalStateException: why");
    }
}
