package dev.ordo.broker.http.append;

import static dev.ordo.broker.http.Wire.gzip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.http.FrontEndFixture;
import dev.ordo.broker.http.Wire;
import dev.ordo.broker.http.Wire.Answer;
import dev.ordo.protocol.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class GzipTest extends FrontEndFixture {
    private Wire wire;

    private Answer append(byte[] body) throws IOException {
        wire = wire == null ? connect() : wire;
        return upload(wire, "POST " + LOG, TEXT, body, "Content-Encoding: GZIP");
    }

    @Test
    void membersAreJoinedWhereverTheyWereCut() throws IOException {
        assertThat(append(join(List.of(gzip("a\nb"), gzip(""), gzip("c\nd")))).status())
                .isEqualTo(200);
        assertThat(core.values("log", 0)).containsExactly("a", "bc", "d");
    }

    @Test
    void membersMayBeVeryMany() throws IOException {
        append(join(List.of(join(Collections.nCopies(50_000, gzip(""))), gzip("a"))));
        assertThat(core.values("log", 0)).containsExactly("a");
    }

    @Test
    void everyOptionalPartOfAHeaderIsPassedOver() throws IOException {
        byte[] plain = gzip("a");
        // Two extra bytes, the name "n", the comment "c" and the header's checksum.
        byte[] header = HexFormat.of().parseHex("1f8b081e000000000003" + "02000000" + "6e00" + "6300" + "abcd");
        append(join(List.of(header, Arrays.copyOfRange(plain, 10, plain.length))));
        assertThat(core.values("log", 0)).containsExactly("a");
    }

    @Test
    void aBodyCutAnywhereInAMemberWritesNothing() throws IOException {
        byte[] first = gzip("first\n");
        byte[] both = join(List.of(first, gzip("second\n")));
        for (int length = 1; length < both.length; length++) {
            if (length != first.length) {
                append(Arrays.copyOf(both, length)).isProblem(400, "invalid_request", "gzip");
            }
        }
        assertThat(core.received).isEmpty();
    }

    @Test
    void damageAndWrongLabelsAreNamed() throws IOException {
        byte[] flipped = gzip("text");
        flipped[flipped.length - 5] ^= 1;
        append(flipped).isProblem(400, "invalid_request", "checksum");
        append(join(List.of(gzip("a"), "b\n".getBytes(UTF_8)))).isProblem(400, "invalid_request", "after its end");
        append("plain".getBytes(UTF_8)).isProblem(400, "invalid_request", "not gzip");
        upload(connect(), "POST " + LOG, TEXT, gzip("a")).isProblem(400, "invalid_request", "Content-Encoding: gzip");
        assertThat(core.received).isEmpty();
    }

    @Test
    void theLimitIsOnWhatTheBodyExpandsTo() throws IOException {
        byte[] mebibyte = gzip("x".repeat((1 << 20) - 1) + "\n");
        byte[] full = join(Collections.nCopies(Limits.MAX_REQUEST_BYTES >> 20, mebibyte));

        append(join(List.of(full, gzip("x")))).isProblem(413, "too_large", "once expanded", "16MiB");
        append(join(Collections.nCopies(2_000, mebibyte))).isProblem(413, "too_large");
        assertThat(core.received).isEmpty();
        assertThat(append(full).json().get("results")).hasSize(16);
    }

    @Test
    void expandingCountsAgainstTheBudget() throws IOException {
        try (Budget.Lease nearlyAll = budgets.httpWrites().take(63 << 20)) {
            append(gzip("x\n".repeat(2 << 20))).isProblem(429, "overloaded").hasOutcome("not_written");
        }
    }

    private static byte[] join(List<byte[]> parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        parts.forEach(all::writeBytes);
        return all.toByteArray();
    }
}
