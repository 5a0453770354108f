package dev.ordo.broker.http.append;

import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.RequestBody;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.broker.http.exchange.TopicPath;
import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.IdempotencyKey;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code POST …/records}, for one event loop. */
public final class AppendEndpoint {
    public static final List<String> PARAMETERS =
            List.of("key", "key_field", "on_invalid", Conditions.NEXT_OFFSET, Conditions.EPOCH, Conditions.TOPIC_ID);

    private static final int MAX_IDLE_PRODUCERS = 16_384;

    /** About what the futures, timer and producer of one batch take. */
    private static final int BYTES_PER_DELIVERY = 1 << 10;

    /** A request that has passed every check which needs no log. */
    private record Parsed(ShardBatches batches, AppendTerms terms) {}

    private final Loop loop;
    private final ProducerPool producers = new ProducerPool(MAX_IDLE_PRODUCERS);
    private final Counter skippedValues;

    public AppendEndpoint(Loop loop, MeterRegistry meters) {
        this.loop = loop;
        this.skippedValues = Counter.builder("ordo.http.skipped.values")
                .description("Lines and array elements that on_invalid=skip left out of appends")
                .register(meters);
    }

    public Future<Response> append(Exchange exchange) {
        TopicPath path = exchange.topicPath();
        AppendOptions options = AppendOptions.of(exchange.request().headers(), exchange.query());
        return RequestBody.read(exchange, Limits.MAX_REQUEST_BYTES).compose(body -> {
            Deadline deadline = new Deadline(loop);
            return path.resolve(deadline, loop.topics(), target -> {
                SkippedValues skipped = new SkippedValues();
                return loop.compute(body.length(), () -> parse(body, options, target, skipped))
                        .compose(parsed -> {
                            exchange.startWriting();
                            return deliver(parsed, options.idempotencyKey(), target, deadline)
                                    .compose(results -> loop.compute(
                                            (long) parsed.batches().records() * Results.BYTES_PER_RECORD,
                                            () -> answer(results, options, skipped)));
                        });
            });
        });
    }

    private static Parsed parse(RequestBody body, AppendOptions options, Target target, SkippedValues skipped) {
        String key = options.idempotencyKey();
        ShardBatches batches = new ShardBatches(target.logs(), body.length(), key);
        Conditions conditions = new BodyParser(options, batches, skipped).parse(body.array(), body.length());
        conditions.check(target);
        body.chargeProducts(batches.heapBytes()
                + (long) batches.records() * Results.BYTES_PER_RECORD
                + (long) Math.min(batches.records(), batches.logs()) * BYTES_PER_DELIVERY);
        IdempotencyKey hashed = key == null ? null : IdempotencyKey.of(key, batches.buildAll());
        return new Parsed(batches, AppendTerms.independent(conditions.nextOffset(), conditions.epoch(), hashed));
    }

    private Future<Results> deliver(Parsed parsed, @Nullable String key, Target target, Deadline deadline) {
        ShardBatches batches = parsed.batches();
        Results results = new Results(target, batches);
        List<Future<?>> deliveries = new ArrayList<>();
        for (int i = 0; i < batches.logs(); i++) {
            int log = i;
            ByteBuffer batch = batches.build(log);
            if (batch != null) {
                deliveries.add(new Delivery(
                                target.logToAppend(log, key),
                                new Write.Append(batch, parsed.terms()),
                                producers,
                                deadline)
                        .start()
                        .map(reply -> {
                            results.record(log, reply);
                            return reply;
                        }));
            }
        }
        return Future.join(deliveries).map(results);
    }

    private Response answer(Results results, AppendOptions options, SkippedValues skipped) {
        Map<String, Object> report = options.skipsInvalid() ? skipped.report() : Map.of();
        Problem problem = results.problem();
        if (problem != null) {
            for (Map.Entry<String, Object> field : report.entrySet()) {
                problem = problem.with(field.getKey(), field.getValue());
            }
            throw new ProblemException(problem);
        }
        skippedValues.increment(skipped.count());
        Map<String, Object> answer = new LinkedHashMap<>();
        answer.put("duplicate", results.isDuplicate());
        answer.put("results", results);
        answer.putAll(report);
        return Response.json(200, answer);
    }
}
