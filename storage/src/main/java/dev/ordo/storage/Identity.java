package dev.ordo.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.storage.file.Disk;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The text file that says what a data directory is. */
record Identity(UUID directoryId, long startCount, @Nullable Membership membership) {
    private static final int FORMAT = 1;
    private static final Pattern FORMAT_LINE = Pattern.compile("ordo-format=(\\d{1,9})\n");
    private static final String CHECKSUM_KEY = "crc32c=";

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
        Membership membership = !fields.containsKey("cluster-id")
                ? null
                : new Membership(
                        UUID.fromString(fields.get("cluster-id")),
                        Integer.parseInt(fields.get("broker-id")),
                        Integer.parseInt(fields.get("incarnation")),
                        fields.getOrDefault("founders", ""));
        return new Identity(
                UUID.fromString(fields.get("directory-id")), Long.parseLong(fields.get("start-count")), membership);
    }

    void write(Path file) {
        String body = "ordo-format=" + FORMAT + "\ndirectory-id=" + directoryId + "\nstart-count=" + startCount + "\n";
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
