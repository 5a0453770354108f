package dev.ordo.broker.http.exchange;

import dev.ordo.broker.core.Topics;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TopicNames;
import io.vertx.core.Future;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The topic that a path names, and the shard if it names one. */
public record TopicPath(String name, @Nullable Integer shard) {
    private static final Pattern SHARD = Pattern.compile("[0-9]{1,9}");

    /** What a request meets if this broker has not yet heard that the topic was deleted, or created again. */
    private static final Set<ErrorCode> SIGNS_OF_A_STALE_ROUTE =
            Set.of(ErrorCode.TOPIC_NOT_FOUND, ErrorCode.TOPIC_RECREATED, ErrorCode.SHARD_NOT_FOUND);

    static TopicPath of(List<String> arguments) {
        String name = TopicNames.check(arguments.get(0));
        if (arguments.size() == 1) {
            return new TopicPath(name, null);
        }
        if (!SHARD.matcher(arguments.get(1)).matches()) {
            throw ProblemException.invalid("'" + arguments.get(1) + "' is not a shard; shards are numbered from 0");
        }
        return new TopicPath(name, Integer.valueOf(arguments.get(1)));
    }

    /** Does the work on the logs that this path stands for, and once more if it turns out to stand for newer ones. */
    public <T> Future<T> resolve(Deadline deadline, Topics topics, Function<Target, Future<T>> work) {
        return deadline.await(topics.route(name, false))
                .compose(route -> run(route, work).recover(failure -> {
                    if (!mayBeStale(failure)) {
                        return Future.failedFuture(failure);
                    }
                    return deadline.await(topics.route(name, true))
                            .compose(fresh ->
                                    fresh.id().equals(route.id()) ? Future.failedFuture(failure) : run(fresh, work));
                }));
    }

    private <T> Future<T> run(Topics.Route route, Function<Target, Future<T>> work) {
        return Future.succeededFuture(route).map(this::target).compose(work);
    }

    /** A write that may be in the old topic is not tried on the new one: it would be in two places. */
    private static boolean mayBeStale(Throwable failure) {
        return failure instanceof ProblemException refusal
                && SIGNS_OF_A_STALE_ROUTE.contains(refusal.problem().code())
                && refusal.problem().outcome() != Outcome.UNKNOWN;
    }

    private Target target(Topics.Route route) {
        if (shard == null) {
            boolean sharded = route.ordering() == Ordering.SHARDED;
            return new Target(route, 0, sharded ? route.shards() : 1, sharded);
        }
        if (route.ordering() == Ordering.GLOBAL) {
            throw new ProblemException(
                    ErrorCode.SHARD_NOT_FOUND,
                    "topic '%s' is global, so it is one log; leave /shards/%d out of the path".formatted(name, shard));
        }
        if (shard >= route.shards()) {
            throw new ProblemException(
                    ErrorCode.SHARD_NOT_FOUND,
                    "topic '%s' has no shard %d; its shards are 0 to %d".formatted(name, shard, route.shards() - 1));
        }
        return new Target(route, shard, 1, false);
    }
}
