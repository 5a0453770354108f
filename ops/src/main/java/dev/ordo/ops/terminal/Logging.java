package dev.ordo.ops.terminal;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.Layout;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Sets Logback up in code, which spares every command the start of an XML parser. Silent until a verb asks for more. */
public final class Logging extends ContextAwareBase implements Configurator {
    public static final String VARIABLE = "ORDO_LOG";

    /**
     * JRaft reports every election and unreachable peer as an error; what matters of that, the broker says itself. Netty
     * warns, with a stack trace, of a connection that arrives just as its port closes, and then rightly drops it.
     */
    private static final String BROKER_LEVELS =
            "root=warn,dev.ordo=info,com.alipay=off,net.openhft=error,io.netty.bootstrap.ServerBootstrap=error";

    /** How a line of the log is written. */
    public enum Format {
        TEXT,
        JSON
    }

    @Override
    public ExecutionStatus configure(LoggerContext context) {
        write(context, Format.TEXT);
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    public static void use(Format format) {
        write((LoggerContext) LoggerFactory.getILoggerFactory(), format);
    }

    private static void write(LoggerContext context, Format format) {
        Layout<ILoggingEvent> layout = format == Format.JSON ? new JsonLogLines() : textLines();
        layout.setContext(context);
        layout.start();

        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(context);
        console.setTarget("System.err");
        console.setEncoder(encoder(layout));
        console.start();

        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.detachAndStopAllAppenders();
        root.addAppender(console);
    }

    private static PatternLayout textLines() {
        PatternLayout layout = new PatternLayout();
        layout.setPattern("%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %msg%n");
        return layout;
    }

    private static Encoder<ILoggingEvent> encoder(Layout<ILoggingEvent> layout) {
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setContext(layout.getContext());
        encoder.setLayout(layout);
        encoder.setCharset(StandardCharsets.UTF_8);
        encoder.start();
        return encoder;
    }

    public static void forBroker(Map<String, String> environment) {
        setLevels(BROKER_LEVELS);
        follow(environment);
    }

    static void follow(Map<String, String> environment) {
        String levels = environment.get(VARIABLE);
        if (levels != null && !levels.isBlank()) {
            setLevels(levels);
        }
    }

    /** Takes a list such as {@code debug,com.alipay=info}, in which a bare level is for Ordo's own loggers. */
    public static void setLevels(String levels) {
        for (String item : levels.split(",", -1)) {
            int equals = item.indexOf('=');
            String logger = equals < 0 ? "dev.ordo" : item.substring(0, equals).strip();
            Level level = Level.toLevel(item.substring(equals + 1), null);
            if (level == null) {
                throw Failure.usage("%s has '%s': use off, error, warn, info, debug or trace, alone or as LOGGER=LEVEL"
                        .formatted(VARIABLE, item));
            }
            ((Logger) LoggerFactory.getLogger(logger)).setLevel(level);
        }
    }
}
