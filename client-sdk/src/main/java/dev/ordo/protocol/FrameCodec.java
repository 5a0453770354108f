package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.ordo.protocol.Message.Append;
import dev.ordo.protocol.Message.Appended;
import dev.ordo.protocol.Message.Bounds;
import dev.ordo.protocol.Message.Credit;
import dev.ordo.protocol.Message.Epoch;
import dev.ordo.protocol.Message.Failed;
import dev.ordo.protocol.Message.Fence;
import dev.ordo.protocol.Message.Fetch;
import dev.ordo.protocol.Message.Heartbeat;
import dev.ordo.protocol.Message.Hello;
import dev.ordo.protocol.Message.Leader;
import dev.ordo.protocol.Message.Locate;
import dev.ordo.protocol.Message.Located;
import dev.ordo.protocol.Message.Records;
import dev.ordo.protocol.Message.Register;
import dev.ordo.protocol.Message.Registered;
import dev.ordo.protocol.Message.Subscribe;
import dev.ordo.protocol.Message.Tail;
import dev.ordo.protocol.Message.Trim;
import dev.ordo.protocol.Message.Unsubscribe;
import io.netty.buffer.ByteBuf;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Frames as bytes: the length of the rest, a type, an id and a body, all big-endian. It knows nothing of WebSocket. */
public final class FrameCodec {
    private static final int SPAN_HEADER_BYTES = 24;
    private static final int SMALL_FRAME_BYTES = 56;
    private static final int MAX_GROUP_CALL_BYTES = 64 << 10;
    private static final long ANY_EPOCH = -1;

    /** A message's type byte and both directions of its body, side by side so that they cannot drift apart. */
    private record Layout<M extends Message>(
            int type, Class<M> kind, BiConsumer<M, ByteBuf> writer, Function<ByteBuffer, M> reader) {
        void writeBody(Message message, ByteBuf out) {
            writer.accept(kind.cast(message), out);
        }
    }

    private static final List<Layout<?>> LAYOUTS = List.of(
            new Layout<>(
                    1,
                    Hello.class,
                    (m, out) ->
                            putUuid(out.writeInt(m.version()), m.clusterId()).writeInt(m.brokerId()),
                    in -> new Hello(in.getInt(), uuid(in), in.getInt())),
            new Layout<>(2, Heartbeat.class, (m, out) -> {}, in -> new Heartbeat()),
            new Layout<>(
                    3,
                    Leader.class,
                    (m, out) -> putLog(out, m.log()).writeInt(m.brokerId()).writeCharSequence(m.url(), UTF_8),
                    in -> new Leader(log(in), in.getInt(), new String(rest(in), UTF_8))),
            new Layout<>(
                    4,
                    Failed.class,
                    (m, out) -> out.writeBytes(m.problem().toJson()),
                    in -> new Failed(Problem.fromJson(rest(in)))),
            new Layout<>(5, Register.class, (m, out) -> putLog(out, m.log()), in -> new Register(log(in))),
            new Layout<>(
                    6, Registered.class, (m, out) -> out.writeLong(m.producerId()), in -> new Registered(in.getLong())),
            new Layout<>(
                    7,
                    Append.class,
                    (m, out) -> m.terms()
                            .writeTo(putLog(out, m.log()))
                            .writeBytes(m.batch().duplicate()),
                    FrameCodec::append),
            new Layout<>(
                    8,
                    Appended.class,
                    (m, out) -> out.writeLong(m.offset())
                            .writeLong(m.timestamp())
                            .writeBoolean(m.resent())
                            .writeBoolean(m.duplicate()),
                    in -> new Appended(in.getLong(), in.getLong(), in.get() != 0, in.get() != 0)),
            new Layout<>(9, Tail.class, (m, out) -> putLog(out, m.log()), in -> new Tail(log(in))),
            new Layout<>(
                    10,
                    Bounds.class,
                    (m, out) -> out.writeLong(m.startOffset())
                            .writeLong(m.nextOffset())
                            .writeLong(m.epoch()),
                    in -> new Bounds(in.getLong(), in.getLong(), in.getLong())),
            new Layout<>(
                    11,
                    Locate.class,
                    (m, out) -> putLog(out, m.log()).writeLong(m.timestamp()),
                    in -> new Locate(log(in), in.getLong())),
            new Layout<>(12, Located.class, (m, out) -> out.writeLong(m.offset()), in -> new Located(in.getLong())),
            new Layout<>(
                    13,
                    Fetch.class,
                    (m, out) -> putLog(out, m.log())
                            .writeLong(m.offset())
                            .writeInt(m.maxBytes())
                            .writeInt(m.waitMillis())
                            .writeBoolean(m.fresh()),
                    in -> new Fetch(log(in), in.getLong(), in.getInt(), in.getInt(), in.get() != 0)),
            new Layout<>(14, Records.class, FrameCodec::putRecords, FrameCodec::records),
            new Layout<>(
                    15,
                    Subscribe.class,
                    (m, out) -> putLog(out, m.log()).writeLong(m.offset()).writeInt(m.credit()),
                    in -> new Subscribe(log(in), in.getLong(), in.getInt())),
            new Layout<>(16, Credit.class, (m, out) -> out.writeInt(m.bytes()), in -> new Credit(in.getInt())),
            new Layout<>(17, Unsubscribe.class, (m, out) -> {}, in -> new Unsubscribe()),
            new Layout<>(
                    18,
                    Fence.class,
                    (m, out) -> putLog(out, m.log())
                            .writeLong(m.producerId())
                            .writeInt(m.sequence())
                            .writeBoolean(m.lift())
                            .writeLong(requireNonNullElse(m.ifEpoch(), ANY_EPOCH)),
                    in -> new Fence(log(in), in.getLong(), in.getInt(), in.get() != 0, ifEpoch(in))),
            new Layout<>(
                    19,
                    Epoch.class,
                    (m, out) -> out.writeLong(m.epoch()).writeLong(m.nextOffset()),
                    in -> new Epoch(in.getLong(), in.getLong())),
            new Layout<>(
                    20,
                    Trim.class,
                    (m, out) -> putLog(out, m.log()).writeLong(m.before()),
                    in -> new Trim(log(in), in.getLong())),
            new Layout<>(
                    21,
                    Message.Member.class,
                    (m, out) -> out.writeInt(m.brokerId()).writeCharSequence(m.url(), UTF_8),
                    in -> new Message.Member(in.getInt(), new String(rest(in), UTF_8))),
            new Layout<>(
                    30,
                    Message.Coordinate.class,
                    (m, out) -> putUuid(out, m.topicId()).writeBytes(Json.write(m.call())),
                    in -> new Message.Coordinate(uuid(in), groupCall(in))),
            inJson(31, Message.Assigned.class),
            inJson(32, Message.Renewed.class),
            new Layout<>(33, Message.Done.class, (m, out) -> {}, in -> new Message.Done()),
            inJson(34, Message.Moved.class),
            inJson(35, Message.Groups.class),
            new Layout<>(
                    60,
                    Message.Order.class,
                    (m, out) -> putUuid(out, m.topicId())
                            .writeInt(m.shard())
                            .writeLong(m.records())
                            .writeLong(m.bytes())
                            .writeLong(m.shardOffset()),
                    in -> new Message.Order(uuid(in), in.getInt(), in.getLong(), in.getLong(), in.getLong())),
            new Layout<>(
                    61,
                    Message.Ordered.class,
                    (m, out) -> out.writeLong(m.shardOffset())
                            .writeInt(m.count())
                            .writeLong(m.offset())
                            .writeLong(m.timestamp())
                            .writeBoolean(m.hasRoom()),
                    in -> new Message.Ordered(in.getLong(), in.getInt(), in.getLong(), in.getLong(), in.get() != 0)));

    private static final Map<Class<?>, Layout<?>> BY_KIND =
            LAYOUTS.stream().collect(Collectors.toUnmodifiableMap(Layout::kind, layout -> layout));
    private static final Map<Integer, Layout<?>> BY_TYPE =
            LAYOUTS.stream().collect(Collectors.toUnmodifiableMap(Layout::type, layout -> layout));

    private FrameCodec() {}

    /** Appends the frame to {@code out}. The message's own buffers are not moved. */
    public static void write(Frame frame, ByteBuf out) {
        Layout<?> layout = requireNonNull(BY_KIND.get(frame.message().getClass()));
        int start = out.writerIndex();
        out.writeInt(0).writeByte(layout.type()).writeInt(frame.id());
        layout.writeBody(frame.message(), out);
        out.setInt(start, out.writerIndex() - start - Integer.BYTES);
    }

    /**
     * Reads one frame from a heap buffer, and moves past it. Batches and spans are slices of that buffer.
     *
     * @throws ProblemException {@code invalid_request}
     */
    public static Frame read(ByteBuffer in) {
        try {
            ByteBuffer body = slice(in, in.getInt());
            int type = body.get();
            int id = body.getInt();
            Layout<?> layout = BY_TYPE.get(type);
            if (layout == null) {
                throw malformed("its type, %d, is unknown".formatted(type));
            }
            Message message = layout.reader().apply(body);
            if (body.hasRemaining()) {
                throw malformed("it is longer than its fields");
            }
            return new Frame(id, message);
        } catch (BufferUnderflowException e) {
            throw malformed("it is shorter than its fields");
        }
    }

    /** Room enough for the frame of any message but one that carries text, which may need a little more. */
    public static int sizeHint(Message message) {
        if (message instanceof Append append) {
            return SMALL_FRAME_BYTES + AppendTerms.MAX_BYTES + append.batch().remaining();
        }
        if (message instanceof Records records) {
            return SMALL_FRAME_BYTES + records.spans().size() * SPAN_HEADER_BYTES + records.batchBytes();
        }
        return SMALL_FRAME_BYTES;
    }

    private static <M extends Message> Layout<M> inJson(int type, Class<M> kind) {
        return new Layout<>(
                type, kind, (m, out) -> out.writeBytes(Json.write(m)), in -> Json.readResponse(rest(in), kind));
    }

    private static GroupCall groupCall(ByteBuffer in) {
        if (in.remaining() > MAX_GROUP_CALL_BYTES) {
            throw malformed("its call is over " + Units.formatSize(MAX_GROUP_CALL_BYTES));
        }
        return Json.readRequest(rest(in), GroupCall.class);
    }

    private static Append append(ByteBuffer in) {
        LogId log = log(in);
        AppendTerms terms = AppendTerms.readFrom(in);
        return new Append(log, slice(in, in.remaining()), terms);
    }

    private static @Nullable Long ifEpoch(ByteBuffer in) {
        long epoch = in.getLong();
        return epoch == ANY_EPOCH ? null : epoch;
    }

    private static void putRecords(Records records, ByteBuf out) {
        out.writeLong(records.nextOffset());
        for (Span span : records.spans()) {
            out.writeLong(span.firstOffset()).writeInt(span.count()).writeLong(span.timestamp());
            out.writeInt(span.batches().remaining()).writeBytes(span.batches().duplicate());
        }
    }

    private static Records records(ByteBuffer in) {
        long nextOffset = in.getLong();
        List<Span> spans = new ArrayList<>();
        while (in.hasRemaining()) {
            spans.add(new Span(in.getLong(), in.getInt(), in.getLong(), slice(in, in.getInt())));
        }
        return new Records(nextOffset, spans);
    }

    private static ByteBuf putLog(ByteBuf out, LogId log) {
        return putUuid(out, log.topicId()).writeInt(log.shard());
    }

    private static LogId log(ByteBuffer in) {
        return new LogId(uuid(in), in.getInt());
    }

    private static ByteBuf putUuid(ByteBuf out, UUID id) {
        return out.writeLong(id.getMostSignificantBits()).writeLong(id.getLeastSignificantBits());
    }

    private static UUID uuid(ByteBuffer in) {
        return new UUID(in.getLong(), in.getLong());
    }

    private static byte[] rest(ByteBuffer in) {
        byte[] bytes = new byte[in.remaining()];
        in.get(bytes);
        return bytes;
    }

    private static ByteBuffer slice(ByteBuffer in, int length) {
        if (length < 0 || length > in.remaining()) {
            throw malformed("it declares %d bytes where %d are left".formatted(length, in.remaining()));
        }
        ByteBuffer slice = in.slice(in.position(), length);
        in.position(in.position() + length);
        return slice;
    }

    private static ProblemException malformed(String reason) {
        return ProblemException.invalid("malformed frame: " + reason);
    }
}
