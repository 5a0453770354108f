package dev.ordo.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.ordo.storage.file.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The text file that says what a data directory is.
 *
 * @param starts a random id for each of the latest starts, oldest first
 */
record Identity(
        UUID directoryId,
        long startCount,
        List<Long> starts,
        @Nullable Membership membership) {
    private static final int REMEMBERED_STARTS = 100;

    private static final int FORMAT = 1;
    private static final Pattern FORMAT_LINE = Pattern.compile("ordo-format=(\\d{1,9})\n");
    private static final String CHECKSUM_KEY = "crc32c=";

    static Identity fresh(@Nullable Membership membership) {
        return new Identity(UUID.randomUUID(), 0, List.of(), membership);
    }

    Identity started() {
        List<Long> latest =
                new ArrayList<>(starts.subList(Math.max(0, starts.size() + 1 - REMEMBERED_STARTS), starts.size()));
        latest.add(UUID.randomUUID().getLeastSignificantBits());
        return new Identity(directoryId, startCount + 1, List.copyOf(latest), membership);
    }

    Identity with(Membership joined) {
        return new Identity(directoryId, startCount, starts, joined);
    }

    static Identity read(Path file) {
        String text = new String(Disk.readAll(file), UTF_8);
        Matcher format = FORMAT_LINE.matcher(text);
        if (format.lookingAt() && Integer.parseInt(format.group(1)) > FORMAT) {
            throw StorageException.newerFormat(file, Integer.parseInt(format.group(1)), FORMAT);
        }
        String body = text.substring(0, Math.max(0, text.lastIndexOf(CHECKSUM_KEY)));
        if (!text.equals(withChecksum(body))) {
            throw new DamagedDataException(
                    file + " is damaged or was edited: restore it, or start with an empty data directory");
        }
        Map<String, String> fields = new HashMap<>();
        body.lines().map(line -> line.split("=", 2)).forEach(pair -> fields.put(pair[0], pair[1]));
        List<Long> starts = Arrays.stream(fields.getOrDefault("starts", "").split(",", -1))
                .filter(id -> !id.isEmpty())
                .map(HexFormat::fromHexDigitsToLong)
                .toList();
        Membership membership = !fields.containsKey("cluster-id")
                ? null
                : new Membership(
                        UUID.fromString(fields.get("cluster-id")),
                        Integer.parseInt(fields.get("broker-id")),
                        Integer.parseInt(fields.get("incarnation")),
                        fields.getOrDefault("founders", ""));
        return new Identity(
                UUID.fromString(fields.get("directory-id")),
                Long.parseLong(fields.get("start-count")),
                starts,
                membership);
    }

    void write(Path file) {
        String body = "ordo-format=" + FORMAT + "\ndirectory-id=" + directoryId + "\nstart-count=" + startCount + "\n";
        body += "starts="
                + starts.stream()
                        .map(id -> HexFormat.of().toHexDigits(id.longValue()))
                        .collect(joining(",")) + "\n";
        if (membership != null) {
            body += "cluster-id=" + membership.clusterId() + "\nbroker-id=" + membership.brokerId() + "\nincarnation="
                    + membership.incarnation() + "\nfounders=" + membership.founders() + "\n";
        }
        Disk.replace(file, withChecksum(body).getBytes(UTF_8));
    }

    private static String withChecksum(String body) {
        CRC32C crc = new CRC32C();
        crc.update(body.getBytes(UTF_8));
        return body + CHECKSUM_KEY + "%08x".formatted(crc.getValue()) + "\n";
    }
}
