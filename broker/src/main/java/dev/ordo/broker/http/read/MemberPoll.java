package dev.ordo.broker.http.read;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.GroupCalls;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.GroupCall.Poll.Stage;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Message.Renewed.Standing;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One poll of a group's member. Each round syncs with the coordinator, sweeps the member's shards, and if they have
 * nothing waits for records or for news of the group. Waiting moves no shard, so none can go while it is being swept.
 */
final class MemberPoll {
    private static final Problem NO_NEWS = Problem.of(ErrorCode.UNAVAILABLE, "the group cannot be watched; try again");

    private final Exchange exchange;
    private final Loop loop;
    private final String group;
    private final PollOptions options;
    private final Deadline deadline;
    private final long waitEndNanos;
    private final long id = ThreadLocalRandom.current().nextLong();

    /** Whether the topic was seen alive, after which its successor of the same name is no substitute. */
    private boolean sawTopic;

    private int setbacks;
    private @Nullable Watch watch;

    MemberPoll(Exchange exchange, String group, PollOptions options, Deadline deadline) {
        this.exchange = exchange;
        this.loop = exchange.loop();
        this.group = group;
        this.options = options;
        this.deadline = deadline;
        waitEndNanos = System.nanoTime() + options.read().maxWait().toNanos();
        exchange.onAbandoned(() -> {
            if (watch != null) {
                watch.cancel();
            }
        });
    }

    Future<Response> run(Target target) {
        if (sawTopic) {
            throw Start.recreated(target);
        }
        MemberCursor cursor = options.cursor() == null
                ? MemberCursor.afresh(target, group, options.member())
                : MemberCursor.parse(options.cursor(), target, group, options.member());
        Promise<Response> answer = Promise.promise();
        round(target, cursor, Stage.OPENING, answer);
        return answer.future().recover(failure -> giveUp(target, cursor, failure));
    }

    /** Rounds follow each other by callback, since a chain of futures would grow for as long as the poll waits. */
    private void round(Target target, MemberCursor before, Stage stage, Promise<Response> answer) {
        if (exchange.isAbandoned()) {
            loop.logs().send(renewal(target, before, Stage.ANSWERED, 0));
            answer.complete(Response.empty(PageRead.CLIENT_LEFT));
            return;
        }
        GroupCall sync =
                new GroupCall.Sync(before.who(), before.generation(), options.terms(), new GroupCall.Poll(id, stage));
        // Each attempt is a round: a poll that its client has given up must not displace the one that it sent next.
        deadline.attempt(GroupCalls.to(target, sync))
                .compose(reply -> reply instanceof Message.Failed failed
                        ? deadline.sitOut(failed.problem(), setbacks++)
                                .onSuccess(rested -> round(target, before, stage, answer))
                        : read(target, before.following((Message.Assigned) reply), answer))
                .onFailure(answer::fail);
    }

    private Future<Void> read(Target target, MemberCursor cursor, Promise<Response> answer) {
        return sweep(target, cursor)
                .compose(sweep -> isAnswer(sweep)
                        ? deliver(target, cursor, sweep)
                                .onSuccess(answer::complete)
                                .mapEmpty()
                        : awaitChange(target, cursor, sweep.trouble())
                                .onSuccess(changed -> round(target, cursor, Stage.WAITING, answer)));
    }

    private Future<Sweep> sweep(Target target, MemberCursor cursor) {
        sawTopic = true;
        return new Sweep(
                        loop,
                        deadline,
                        target,
                        cursor.position(),
                        cursor::holds,
                        options.read().newPage(target))
                .run();
    }

    private boolean isAnswer(Sweep sweep) {
        return !sweep.page().isEmpty() || (sweep.caughtUp() && waitMillisLeft() <= 0);
    }

    /** The lease runs from here. If it has ended, because this broker stalled, the records may be another member's by now. */
    private Future<Response> deliver(Target target, MemberCursor cursor, Sweep sweep) {
        exchange.hold(sweep.memory());
        return deadline.insist(renewal(target, cursor, Stage.ANSWERED, 0), Message.Renewed.class)
                .map(renewed -> {
                    if (renewed.standing() == Standing.LOST) {
                        throw new ProblemException(
                                ErrorCode.LEASE_LOST,
                                "member '%s' left during this poll; poll again to join".formatted(options.member()));
                    }
                    return Framing.poll(
                            sweep.page(), cursor.at(sweep.end()).toText(target), cursor.shards(), sweep.caughtUp());
                });
    }

    private Future<Void> awaitChange(Target target, MemberCursor cursor, @Nullable Problem trouble) {
        if (trouble != null) {
            return deadline.sitOut(trouble, setbacks++);
        }
        if (exchange.isAbandoned()) {
            return Future.succeededFuture();
        }
        Budget.Lease place = Watch.admit(loop, Math.max(1, cursor.shards().size()));
        Watch records = new Watch(loop, target, cursor.position(), cursor::holds, waitMillisLeft());
        watch = records;
        Promise<Boolean> news = Promise.promise();
        int millis = (int) Math.max(1, Math.min(waitMillisLeft(), GroupCall.MAX_WAIT_MILLIS));
        loop.logs()
                .send(renewal(target, cursor, Stage.WAITING, millis))
                .thenAccept(reply -> loop.execute(() -> news.tryComplete(reply instanceof Message.Renewed)));
        records.ended().onSuccess(news::tryComplete);
        return news.future().compose(sound -> {
            records.cancel();
            place.close();
            return sound || waitMillisLeft() <= 0 ? Future.succeededFuture() : deadline.sitOut(NO_NEWS, setbacks++);
        });
    }

    /** A member that was overtaken leaves, because only a reset helps it, and that needs a group with no members. */
    private Future<Response> giveUp(Target target, MemberCursor cursor, Throwable failure) {
        if (!(failure instanceof ProblemException refusal) || refusal.problem().code() != ErrorCode.OFFSET_TRIMMED) {
            loop.logs().send(renewal(target, cursor, Stage.ANSWERED, 0));
            return Future.failedFuture(failure);
        }
        return deadline.insist(GroupCalls.to(target, GroupCall.Leave.of(cursor.who())), Message.Done.class)
                .transform(left -> Future.failedFuture(
                        new ProblemException(refusal.problem().overtaking(group))));
    }

    private Message.Coordinate renewal(Target target, MemberCursor cursor, Stage stage, int waitMillis) {
        return GroupCalls.to(
                target,
                new GroupCall.Renew(cursor.who(), cursor.generation(), waitMillis, new GroupCall.Poll(id, stage)));
    }

    private long waitMillisLeft() {
        return TimeUnit.NANOSECONDS.toMillis(waitEndNanos - System.nanoTime());
    }
}
