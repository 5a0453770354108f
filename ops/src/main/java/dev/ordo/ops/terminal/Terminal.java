package dev.ordo.ops.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.broker.StartupException;
import dev.ordo.broker.process.Parent;
import dev.ordo.client.OrdoException;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Units;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** A command's surroundings. Data goes to {@code out}; messages go to {@code err}, an error as exactly one line. */
public record Terminal(
        InputStream in, OutputStream out, PrintStream err, Map<String, String> environment, Wiring wiring) {
    public static final String ERROR_PREFIX = Parent.ERROR_PREFIX;

    public Terminal(InputStream in, OutputStream out, PrintStream err, Map<String, String> environment) {
        this(in, out, err, environment, Wiring.UNKNOWN);
    }

    /** Not {@code System.out}, which hides a full disk and a reader that has gone. */
    public static Terminal ofProcess() {
        Signals.commandOwnsProcess();
        // Scripts read this output, so a number has the same digits and separators wherever it is printed.
        Locale.setDefault(Locale.ROOT);
        return new Terminal(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                System.err,
                System.getenv(),
                Wiring.ofProcess());
    }

    /** Runs a command and gives its exit code. */
    public int execute(CommandLine command, String... arguments) {
        int exitCode = Failure.FAILED;
        tidyHelp(command);
        try {
            Logging.follow(environment);
            exitCode = command.setOut(new PrintWriter(out, true, UTF_8))
                    .setErr(new PrintWriter(err, true, UTF_8))
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setUsageHelpWidth(100)
                    .setUsageHelpLongOptionsMaxWidth(30)
                    .setExpandAtFiles(false) // A key may start with @.
                    .registerConverter(Duration.class, converter(Units::parseDuration))
                    .registerConverter(Size.class, converter(text -> new Size(Units.parseSize(text))))
                    .registerConverter(Instant.class, converter(Terminal::timeOrAge))
                    .setParameterExceptionHandler((e, given) -> report(misuse(e)))
                    .setExecutionExceptionHandler((e, line, parsed) -> report(e))
                    .execute(arguments);
        } catch (Failure e) {
            exitCode = report(e);
        } finally {
            Signals.commandReturned(exitCode);
        }
        return exitCode;
    }

    public void say(String message) {
        if (!Signals.received()) {
            err.println(message);
        }
    }

    public void print(String text) {
        try {
            out.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw outputFailure(e);
        }
    }

    public void printJson(Object value) {
        print(new String(Json.write(value), UTF_8) + "\n");
    }

    /** Says something that may quote input, which must neither break the line nor send escapes to the terminal. */
    public void warn(String message) {
        say(ERROR_PREFIX + message.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " "));
    }

    /** Whether standard output is a pipe that nobody reads any more. */
    public boolean readerHasGone() {
        return wiring.out() == Wiring.End.PIPE && OutputPipe.isBroken();
    }

    /** The C library's words for a broken pipe depend on the locale, and the pipe's state does not. */
    public Failure outputFailure(IOException cause) {
        return "Broken pipe".equals(cause.getMessage()) || readerHasGone()
                ? Failure.readerHasGone()
                : Failure.of("cannot write to standard output", cause);
    }

    /** What to tell the user of any exception. */
    public static Failure explain(Throwable thrown) {
        boolean isWrapper = thrown instanceof ExecutionException
                || thrown instanceof CompletionException
                || thrown instanceof UncheckedIOException;
        if (isWrapper && thrown.getCause() != null) {
            return explain(thrown.getCause());
        } else if (thrown instanceof Failure failure) {
            return failure;
        } else if (thrown instanceof StartupException) {
            return new Failure(String.valueOf(thrown.getMessage()));
        } else if (thrown instanceof ProblemException problem) {
            return explain(problem.problem(), problem.problem().detail());
        } else if (thrown instanceof OrdoException refusal) {
            return explain(refusal.problem(), String.valueOf(refusal.getMessage()));
        }
        LoggerFactory.getLogger(Terminal.class).debug("Unexpected failure", thrown);
        return new Failure("%s (set %s=debug to see where)".formatted(thrown, Logging.VARIABLE));
    }

    private static Failure explain(Problem problem, String message) {
        if (problem.outcome() == Outcome.UNKNOWN) {
            return new Failure(Failure.OUTCOME_UNKNOWN, message);
        }
        return switch (problem.code()) {
            case INVALID_REQUEST -> Failure.usage(message);
            case OFFSET_MISMATCH -> new Failure(Failure.CONDITION_FAILED, message);
            case FENCED -> fenced(String.valueOf(problem.fields().get("epoch")));
            default -> new Failure(message);
        };
    }

    private static Failure fenced(String epoch) {
        return new Failure(
                Failure.CONDITION_FAILED,
                epoch.equals("0")
                        ? "the log has no fence: leave --if-epoch out, or take the log over with ordo topic fence"
                        : "the log is fenced with epoch %1$s: its writer gives --if-epoch %1$s, and any other must first"
                                        .formatted(epoch)
                                + " take it over with ordo topic fence");
    }

    /** Options are listed as they are declared, which groups them by purpose, and only once. */
    private static void tidyHelp(CommandLine command) {
        command.getCommandSpec().usageMessage().sortOptions(false).abbreviateSynopsis(true);
        command.getSubcommands().values().forEach(Terminal::tidyHelp);
    }

    private int report(Exception thrown) {
        Failure failure = explain(thrown);
        if (failure.exitCode() != 0) {
            warn(failure.getMessage());
        }
        return failure.exitCode();
    }

    private static Failure misuse(ParameterException e) {
        String message = String.valueOf(e.getMessage()).replaceFirst("^Error: ", "");
        if (e instanceof UnmatchedArgumentException unmatched) {
            List<String> similar = unmatched.getSuggestions();
            if (unmatched.isUnknownOption()) {
                // Without its value, which may be a secret.
                message = "Unknown option: '" + unmatched.getUnmatched().get(0).replaceFirst("(?s)=.*", "") + "'";
            } else if (!e.getCommandLine().getSubcommands().isEmpty()) {
                message = "There is no command '" + unmatched.getUnmatched().get(0) + "'";
            }
            message += similar.isEmpty() ? "" : " (did you mean " + similar.get(0) + "?)";
        }
        return Failure.usage("%s; see %s --help"
                .formatted(message, e.getCommandLine().getCommandSpec().qualifiedName()));
    }

    private static Instant timeOrAge(String text) {
        return Instant.ofEpochMilli(
                text.matches("[0-9]+[a-z]+")
                        ? System.currentTimeMillis() - Units.parseDuration(text).toMillis()
                        : Units.parseTime(text));
    }

    /** Lets picocli name the option in the message of a parser that throws {@link ProblemException}. */
    private static <T> ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (ProblemException e) {
                throw new TypeConversionException(e.problem().detail());
            }
        };
    }
}
