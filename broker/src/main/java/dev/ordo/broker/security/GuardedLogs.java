package dev.ordo.broker.security;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.core.Logs;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The logs as one caller may use them. It looks at a request's kind and topic, and never inside a batch. */
public final class GuardedLogs implements Logs {
    private static final Message.Reply DELETED =
            notWritten(Problem.of(ErrorCode.TOPIC_NOT_FOUND, "there is no topic with this id; open it anew"));
    private static final Message.Reply UNHEARD_OF =
            notWritten(Problem.of(ErrorCode.UNAVAILABLE, "this broker has yet to hear of the topic; try again"));

    private final Logs logs;
    private final Caller caller;
    private final Tokens tokens;

    public GuardedLogs(Logs logs, Caller caller, Tokens tokens) {
        this.logs = logs;
        this.caller = caller;
        this.tokens = tokens;
    }

    @Override
    public CompletableFuture<Message.Reply> send(Message.LogRequest request) {
        Need need = Need.of(request);
        UUID topicId = request.log().topicId();
        if (!caller.meets(need)) {
            return forbidden(need);
        }
        if (caller.seesAllTopics()) {
            return logs.send(request);
        }
        Optional<String> name = tokens.topicName(topicId);
        if (name.isPresent()) {
            return caller.sees(name.get()) ? logs.send(request) : forbidden(need);
        }
        // Passed on once the name is known, it could come after requests that were sent later.
        return tokens.catchUp()
                .handle((caughtUp, noQuorum) ->
                        noQuorum == null && tokens.topicName(topicId).isEmpty() ? DELETED : UNHEARD_OF);
    }

    @Override
    public @Nullable BrokerStatus remoteLeader(LogId log) {
        BrokerStatus leader = logs.remoteLeader(log);
        return leader != null
                        && tokens.topicName(log.topicId()).filter(caller::sees).isPresent()
                ? leader
                : null;
    }

    private CompletableFuture<Message.Reply> forbidden(Need need) {
        return completedFuture(notWritten(caller.forbidden(need).problem()));
    }

    private static Message.Reply notWritten(Problem problem) {
        return new Message.Failed(problem.withOutcome(Outcome.NOT_WRITTEN));
    }
}
