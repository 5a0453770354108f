package dev.ordo.ops.faults.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.protocol.Header;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;

/** A record's bytes follow from its id and its log, so a reader can tell any change without a copy of what was sent. */
public final class Content {
    /** Stands for the id of a record that is not, byte for byte, any that could have been sent to its log. */
    public static final int ALTERED = -1;

    /** Outside {@link Log#TRIMMED}, a value has fewer letters than this after its id. */
    public static final int LONGEST = 30_000;

    /** Enough for a shard log to write them by direct I/O. */
    private static final int LONGEST_TRIMMED = 300_000;

    /** Every value starts with this, then has its id and a colon. */
    private static final String MARK = "record#";

    private Content() {}

    /** Mostly under 100 letters, and now and then some thousands. Longer where segments are to come and go quickly. */
    public static String value(Log log, int id) {
        int usual = log.shrinks() ? 2_000 : 80;
        SplittableRandom random = new SplittableRandom(id);
        StringBuilder value = new StringBuilder(MARK).append(id).append(':');
        int rare = log.equals(Log.TRIMMED) ? LONGEST_TRIMMED : LONGEST;
        int rarity = log.equals(Log.TRIMMED) ? 100 : 2_000;
        for (int left = random.nextInt(random.nextInt(rarity) == 0 ? rare : usual); left > 0; left--) {
            value.append((char) ('a' + random.nextInt(26)));
        }
        return value.toString();
    }

    public static List<Header> headers(int id) {
        return id % 8 == 0 ? List.of(new Header("id", Integer.toString(id).getBytes(UTF_8))) : List.of();
    }

    /** The id of a record that was read, or {@link #ALTERED}. */
    public static int identify(Log log, String key, String value, List<Header> headers) {
        int colon = value == null ? -1 : value.indexOf(':');
        if (colon < MARK.length()) {
            return ALTERED;
        }
        try {
            int id = Integer.parseInt(value, MARK.length(), colon, 10);
            boolean intact = id >= 0
                    && value.equals(value(log, id))
                    && Objects.equals(key, log.key())
                    && headers.equals(headers(id));
            return intact ? id : ALTERED;
        } catch (NumberFormatException e) {
            return ALTERED;
        }
    }
}
