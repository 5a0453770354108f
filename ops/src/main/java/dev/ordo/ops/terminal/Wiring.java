package dev.ordo.ops.terminal;

import java.util.Locale;

/** What the standard streams are attached to. Java cannot tell, so the launcher does. */
public record Wiring(End in, End out, End err) {
    public static final Wiring UNKNOWN = new Wiring(End.OTHER, End.OTHER, End.OTHER);

    public enum End {
        TERMINAL,
        FILE,
        PIPE,
        OTHER
    }

    static Wiring ofProcess() {
        return new Wiring(end(0), end(1), end(2));
    }

    private static End end(int descriptor) {
        return End.valueOf(System.getProperty("ordo.fd" + descriptor, "other").toUpperCase(Locale.ROOT));
    }
}
