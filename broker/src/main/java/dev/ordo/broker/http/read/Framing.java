package dev.ordo.broker.http.read;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.Problem;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.buffer.BufferInternal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;

/** What goes around printed records: a page's fields, an event's, and the lines of a stream that are no records. */
final class Framing {
    /** The pause after which an {@code EventSource} connects again. A leader change is over by then. */
    static final String RETRY = "retry: 1000\n";

    static final String COMMENT = ": still here\n\n";

    /** An {@code EventSource} comes back until its page closes it, and would only meet the same problem. */
    private static final String RETRY_AFTER_PROBLEM = "retry: 30000\n";

    private static final String RECORDS = "{\"records\":[";

    private Framing() {}

    static Response page(Target target, Page page, Cursor cursor, boolean caughtUp) {
        return page(page, fields(target, cursor, text(target, cursor), caughtUp));
    }

    static Response poll(Page page, String cursor, List<Integer> shards, boolean caughtUp) {
        String held = shards.stream().map(String::valueOf).collect(Collectors.joining(","));
        return page(page, "],\"cursor\":\"" + cursor + "\",\"shards\":[" + held + "],\"caught_up\":" + caughtUp + "}");
    }

    private static Response page(Page page, String fields) {
        ByteBuf records = page.json();
        ByteBuf body = Unpooled.wrappedBuffer(
                Unpooled.copiedBuffer(RECORDS, US_ASCII),
                records.slice(0, Math.max(0, records.readableBytes() - 1)),
                Unpooled.copiedBuffer(fields + "\n", US_ASCII));
        return new Response(200, Response.JSON, BufferInternal.buffer(body));
    }

    static Buffer event(Target target, List<ByteBuf> records, Cursor cursor, boolean caughtUp, boolean first) {
        String id = text(target, cursor);
        return join(
                (first ? RETRY : "") + "id: " + id + "\ndata: " + RECORDS,
                records,
                records.isEmpty() ? 0 : 1,
                fields(target, cursor, id, caughtUp) + "\n\n");
    }

    static Buffer lines(List<ByteBuf> records) {
        return join("", records, 0, "");
    }

    static Buffer linesAndCursor(Target target, List<ByteBuf> records, Cursor cursor) {
        return join("", records, 0, "{\"cursor\":\"" + text(target, cursor) + "\"}\n");
    }

    /** It has no id, so the client's last one stands. Its detail may quote anything that a query held. */
    static Buffer problemEvent(Problem problem) {
        String json = new String(problem.toJson(), StandardCharsets.UTF_8)
                .replace("\u0085", "\\u0085")
                .replace("\u2028", "\\u2028")
                .replace("\u2029", "\\u2029");
        return Buffer.buffer(RETRY_AFTER_PROBLEM + "event: problem\ndata: " + json + "\n\n");
    }

    private static String text(Target target, Cursor cursor) {
        return cursor.toText(target.route().name());
    }

    private static String fields(Target target, Cursor cursor, String text, boolean caughtUp) {
        return target.allShards()
                ? "],\"cursor\":\"" + text + "\",\"caught_up\":" + caughtUp + "}"
                : "],\"cursor\":\"" + text + "\",\"next_offset\":" + cursor.offset(0) + ",\"caught_up\":" + caughtUp
                        + "}";
    }

    /** Copies the records, so that a write that lingers keeps no whole page alive. Their last {@code cut} bytes go. */
    private static Buffer join(String before, List<ByteBuf> records, int cut, String after) {
        int bytes = before.length() + after.length();
        for (ByteBuf some : records) {
            bytes += some.readableBytes();
        }
        ByteBuf out = Unpooled.wrappedBuffer(new byte[bytes]).clear().writeBytes(before.getBytes(US_ASCII));
        records.forEach(out::writeBytes);
        return BufferInternal.buffer(out.writerIndex(out.writerIndex() - cut).writeBytes(after.getBytes(US_ASCII)));
    }
}
