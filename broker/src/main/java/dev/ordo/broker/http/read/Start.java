package dev.ordo.broker.http.read;

import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Query;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Units;
import io.vertx.core.Future;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where a read begins. */
interface Start {
    Start EARLIEST = last(Long.MAX_VALUE);
    Start LATEST = last(0);

    /** A start that depends on what the log holds. If a trim overtakes it before a record is sent, it is located anew. */
    interface Relative extends Start {}

    Future<Cursor> locate(Target target, Deadline deadline);

    static Start of(Query query, String topicName) {
        List<String> given =
                Stream.of("from", "since", "last", "cursor").filter(query::has).toList();
        if (given.size() > 1) {
            throw ProblemException.invalid(
                    "both '%s' and '%s' say where to start; give one of them".formatted(given.get(0), given.get(1)));
        }
        return switch (given.isEmpty() ? "from" : given.get(0)) {
            // The '+' of a time zone arrives as a space unless the client escaped it.
            case "since" -> query.get("since", text -> since(Units.parseTime(text.replace(' ', '+'))), EARLIEST);
            case "last" -> last(query.number("last", 0, 0));
            case "cursor" -> query.get("cursor", text -> at(text, topicName), EARLIEST);
            default -> query.get("from", Start::from, EARLIEST);
        };
    }

    /** The refusal for a position in a topic that has since given its name to another. */
    static ProblemException recreated(Target target) {
        return new ProblemException(
                ErrorCode.TOPIC_RECREATED,
                "topic '%s' was deleted and created again since this read began; start anew, as with from=earliest"
                        .formatted(target.route().name()));
    }

    private static Start from(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "earliest" -> EARLIEST;
            case "latest" -> LATEST;
            default -> {
                if (!text.matches("[0-9]{1,18}")) {
                    throw ProblemException.invalid("'" + text + "' is not earliest, latest or an offset");
                }
                yield (target, deadline) -> {
                    target.requireOneLog("offsets", "records");
                    return eachLog(target, log -> Future.succeededFuture(Long.valueOf(text)));
                };
            }
        };
    }

    private static Relative last(long count) {
        return (target, deadline) -> eachLog(
                target,
                log -> deadline.insist(new Message.Tail(log), Message.Bounds.class)
                        .map(bounds -> Math.max(bounds.startOffset(), bounds.nextOffset() - count)));
    }

    private static Relative since(long timestamp) {
        return (target, deadline) -> eachLog(
                target,
                log -> deadline.insist(new Message.Locate(log, timestamp), Message.Located.class)
                        .map(Message.Located::offset));
    }

    static Start at(String cursorText, String topicName) {
        Cursor cursor = Cursor.parse(cursorText, topicName);
        return (target, deadline) -> {
            if (!cursor.topicId().equals(target.route().id())) {
                throw recreated(target);
            }
            cursor.requireCovers(target);
            return Future.succeededFuture(cursor);
        };
    }

    private static Future<Cursor> eachLog(Target target, Function<LogId, Future<Long>> locator) {
        List<Future<Long>> offsets = IntStream.range(0, target.logs())
                .mapToObj(log -> locator.apply(target.log(log)))
                .toList();
        return Future.all(offsets)
                .map(all -> new Cursor(
                        target.route().id(),
                        target.firstShard(),
                        offsets.stream().mapToLong(Future::result).toArray()));
    }
}
