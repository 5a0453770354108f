package dev.ordo.ops.server;

import dev.ordo.ops.terminal.Failure;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a properties file, and refuses what that format would silently take in another sense than a shell's or YAML's:
 * with its quotes or its comment, a data directory is a new and empty one.
 */
final class SettingsFile {
    private static final Pattern QUOTED = Pattern.compile("^[\"'\u2018\u201C]");
    private static final Pattern COMMENTED = Pattern.compile("(^|\\s)#");
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\u00A0]");

    private SettingsFile() {}

    /** In the order of the file. */
    static Map<String, String> read(Path file) {
        Map<String, String> settings = new LinkedHashMap<>();
        Properties parser = new Properties() {
            @Override
            public synchronized @Nullable Object put(Object key, Object value) {
                String origin = "'%s' in %s".formatted(key, file);
                if (settings.put((String) key, plain(((String) value).strip(), origin)) != null) {
                    throw Failure.usage(origin + " is set twice: keep one line");
                }
                return null;
            }
        };
        try {
            // Editors on Windows start a file with a byte-order mark, which would become part of the first name.
            parser.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
        } catch (CharacterCodingException e) {
            throw Failure.usage(file + " is not UTF-8: save it as that");
        } catch (IllegalArgumentException e) {
            throw Failure.usage(file + " has a backslash that starts no escape: write a backslash as \\\\");
        } catch (IOException e) {
            throw Failure.usage(
                    Failure.of("cannot read the settings in " + file, e).getMessage());
        }
        return settings;
    }

    private static String plain(String value, String origin) {
        if (QUOTED.matcher(value).find()) {
            throw Failure.usage(origin + " is in quotes, which would be part of the value: remove them");
        } else if (COMMENTED.matcher(value).find()) {
            throw Failure.usage(origin + " has a comment, which would be part of the value: give it a line of its own");
        } else if (INVISIBLE.matcher(value).find()) {
            throw Failure.usage(origin + " has an invisible character: type the value again");
        }
        return value;
    }
}
