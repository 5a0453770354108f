package dev.ordo.raft.peer;

import io.vertx.core.json.JsonObject;
import java.util.regex.Pattern;

/**
 * A broker's release, and the versions of the peer protocol that it speaks. Every release keeps these fields of the
 * greeting as they are, and reads them before any other.
 */
public record Versions(String release, int oldestProtocol, int newestProtocol) {
    private static final int OLDEST_PROTOCOL = 1;
    private static final int NEWEST_PROTOCOL = 1;
    private static final Pattern RELEASE = Pattern.compile("\\p{Print}{1,100}");

    public Versions {
        if (!RELEASE.matcher(release).matches() || oldestProtocol < 1 || newestProtocol < oldestProtocol) {
            throw new IllegalArgumentException("not a release with a range of protocol versions");
        }
    }

    /** This build's, under that name. */
    public static Versions of(String release) {
        return new Versions(release, OLDEST_PROTOCOL, NEWEST_PROTOCOL);
    }

    boolean canTalkTo(Versions other) {
        return oldestProtocol <= other.newestProtocol && other.oldestProtocol <= newestProtocol;
    }

    JsonObject toJson() {
        return new JsonObject()
                .put("release", release)
                .put("oldest_protocol", oldestProtocol)
                .put("newest_protocol", newestProtocol);
    }

    static Versions fromJson(JsonObject json) {
        return new Versions(
                json.getString("release"), json.getInteger("oldest_protocol"), json.getInteger("newest_protocol"));
    }

    @Override
    public String toString() {
        String range = oldestProtocol + (oldestProtocol == newestProtocol ? "" : " to " + newestProtocol);
        return "Ordo %s (peer protocol %s)".formatted(release, range);
    }
}
