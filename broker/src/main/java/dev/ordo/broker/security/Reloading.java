package dev.ordo.broker.security;

import dev.ordo.protocol.Secrets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What some files last held that was good. It compares their contents, so it does not matter whether they are written
 * over, renamed into place, or reached through a link that moves.
 */
public final class Reloading<T> implements Supplier<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Reloading.class);

    private final String what;
    private final List<Path> files;
    private final Function<Function<Path, String>, T> parser;
    private final Predicate<T> expired;
    private final List<Consumer<T>> listeners = new CopyOnWriteArrayList<>();
    private Map<Path, String> loaded;
    private volatile T value;
    private volatile @Nullable String trouble;

    /** The parser is given the files' contents. What it throws the first time, this does. It is asked again about a value that has {@code expired}, to say why that will not do. */
    Reloading(String what, List<Path> files, Function<Function<Path, String>, T> parser, Predicate<T> expired) {
        this.expired = expired;
        this.what = what;
        this.files = files;
        this.parser = parser;
        loaded = read(files);
        value = parse(parser, loaded);
    }

    @Override
    public T get() {
        return value;
    }

    /** The listener hears of the present value, and then of each new one. It must not block. */
    public synchronized void onReload(Consumer<T> listener) {
        listeners.add(listener);
        listener.accept(value);
    }

    /** Why what the files hold now is not in use. */
    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    /** Reads the files again. For one thread. */
    void check() {
        try {
            Map<Path, String> contents = read(files);
            if (!contents.equals(loaded) || expired.test(value)) {
                adopt(parse(parser, contents));
                loaded = contents;
                LOG.info("Reloaded the {}", what);
            }
            trouble = null;
        } catch (RuntimeException e) {
            String complaint = "Still using the old %s: %s".formatted(what, e.getMessage());
            if (!complaint.equals(trouble)) {
                LOG.warn(complaint);
            }
            trouble = complaint;
        }
    }

    private synchronized void adopt(T fresh) {
        listeners.forEach(listener -> listener.accept(fresh));
        value = fresh;
    }

    private static Map<Path, String> read(List<Path> files) {
        return files.stream().distinct().collect(Collectors.toMap(file -> file, Secrets::read));
    }

    private static <T> T parse(Function<Function<Path, String>, T> parser, Map<Path, String> contents) {
        return parser.apply(file -> contents.getOrDefault(file, ""));
    }
}
