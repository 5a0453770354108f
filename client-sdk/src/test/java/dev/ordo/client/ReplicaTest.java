package dev.ordo.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.client.ScriptedBroker.Exchange;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ReplicaTest {
    @AutoClose
    private final ScriptedCluster cluster = new ScriptedCluster();

    private final ScriptedBroker broker = cluster.broker(1);
    private final Topic log = cluster.topic(1);
    private final Text text = new Text("");

    @Test
    void aResultFollowsEveryEarlierCommandWhoeverWroteIt() {
        log.append(List.of(Event.of("a")));
        try (Replica<String> one = Replica.start(log, text);
                Replica<String> other = Replica.start(log, new Text(""))) {
            assertThat(one.submit(Event.of("b")).join()).isEqualTo("ab");
            assertThat(other.submit(Event.of("c")).join()).isEqualTo("abc");

            one.catchUp();
            assertThat(one.read(text::toString)).isEqualTo("abc");
        }
    }

    @Test
    void aCommandThatWasAppliedHasItsResultThoughItsSendEndsInDoubt() throws InterruptedException {
        broker.hold(Message.Append.class);
        try (Replica<String> replica = Replica.start(log, text)) {
            CompletableFuture<String> result = replica.submit(Event.of("a"));

            Exchange append = broker.next();
            append.apply();
            assertThat(result.join()).isEqualTo("a");

            append.leaveInDoubt();
            broker.next().refuse(ErrorCode.FORBIDDEN);
        }
    }

    @Test
    void aCommandInDoubtSaysSoAndNoLaterOneIsTaken() throws InterruptedException {
        broker.hold(Message.Append.class);
        Replica<String> replica = Replica.start(log, text);
        CompletableFuture<String> result = replica.submit(Event.of("a"));

        Exchange first = broker.next();
        first.leaveInDoubt();
        broker.next().refuse(ErrorCode.FORBIDDEN);

        assertThatThrownBy(result::join).hasCauseInstanceOf(OutcomeUnknown.class);
        assertThatThrownBy(() -> replica.submit(Event.of("b")))
                .isInstanceOfSatisfying(
                        OrdoException.class, e -> assertThat(e.outcome()).isEqualTo(Outcome.NOT_WRITTEN));

        broker.behave();
        log.append(List.of(Event.of("c")));
        replica.catchUp();
        assertThat(replica.read(text::toString)).isEqualTo("c");
        assertThatThrownBy(replica::close).isInstanceOf(OutcomeUnknown.class);
    }

    @Test
    void aCommandThatIsRefusedAtOnceHarmsNothing() {
        try (Replica<String> replica = Replica.start(log, text)) {
            assertThatThrownBy(() -> replica.submit(Event.of(new byte[Limits.MAX_RECORD_BYTES + 1])))
                    .isInstanceOf(InvalidRequest.class);
            assertThat(replica.submit(Event.of("a")).join()).isEqualTo("a");
        }
    }

    @Test
    void aCommandThatThrowsStopsTheReplicaAndItsStateCannotBeSaved() {
        try (Replica<String> replica = Replica.start(log, text)) {
            CompletableFuture<String> result = replica.submit(Event.of("!"));

            assertThatThrownBy(result::join)
                    .hasCauseInstanceOf(OutcomeUnknown.class)
                    .hasRootCauseInstanceOf(ArithmeticException.class);
            assertThatThrownBy(replica.stopped()::join).hasCauseInstanceOf(ArithmeticException.class);
            assertThatThrownBy(() -> replica.save(text::toString)).hasMessageContaining("unsound");
            assertThatThrownBy(replica::catchUp).hasMessageContaining("has stopped");
            assertThatThrownBy(() -> replica.submit(Event.of("a"))).hasMessageContaining("has stopped");
        }
    }

    @Test
    void aResumedReplicaAppliesJustWhatCameAfterItsState() {
        Replica<String> first = Replica.start(log, text);
        first.submit(Event.of("a"));
        first.submit(Event.of("b"));
        first.close();
        Replica.Saved<String> saved = first.save(text::toString);
        log.append(List.of(Event.of("c")));

        try (Replica<String> second = Replica.resume(log, saved.cursor(), new Text(saved.state()))) {
            assertThat(saved.state()).isEqualTo("ab");
            assertThat(second.submit(Event.of("d")).join()).isEqualTo("abcd");
        }
        assertThat(first.stopped()).isCompleted();
        assertThatThrownBy(() -> Replica.resume(cluster.topic(1), saved.cursor(), text))
                .isInstanceOf(TopicRecreated.class);
    }

    @Test
    void aReplicaNeverSkipsTrimmedCommands() throws InterruptedException {
        broker.hold(Message.Subscribe.class);
        try (Replica<String> overtaken = Replica.start(log, text)) {
            broker.next().refuseAsTrimmed(5);
            assertThatThrownBy(overtaken.stopped()::join).hasCauseInstanceOf(OffsetTrimmed.class);
        }

        broker.script(exchange -> exchange.reply(new Message.Bounds(5, 9, 0)));
        assertThatThrownBy(() -> Replica.start(log, text)).isInstanceOf(OffsetTrimmed.class);
    }

    @Test
    void aWholeShardedTopicIsRefused() {
        assertThatThrownBy(() -> Replica.start(cluster.topic(3), text))
                .isInstanceOf(InvalidRequest.class)
                .hasMessageContaining("choose a shard");
    }

    @Test
    void aSlowMachineHoldsSubmittersBack() throws InterruptedException {
        CompletableFuture<Void> released = new CompletableFuture<>();
        try (Replica<Long> replica = Replica.start(
                log, command -> released.thenApply(go -> command.offset()).join())) {
            IntStream.range(0, Submissions.MAX_WAITING).forEach(i -> replica.submit(Event.of("a")));
            CompletableFuture<Long> oneMore = new CompletableFuture<>();
            Thread submitter = new Thread(() -> replica.submit(Event.of("b")).thenAccept(oneMore::complete));

            submitter.start();
            try {
                await().until(() -> submitter.getState() == Thread.State.WAITING);
            } finally {
                released.complete(null);
            }

            assertThat(oneMore.join()).isEqualTo(Submissions.MAX_WAITING);
        }
    }

    @Test
    void aCallbackMaySubmitButNotWaitForItsOwnReplica() throws InterruptedException {
        broker.hold(Message.Append.class);
        try (Replica<String> replica = Replica.start(log, text)) {
            CompletableFuture<String> first = replica.submit(Event.of("a"));
            CompletableFuture<String> second = first.thenCompose(result -> replica.submit(Event.of("b")));
            CompletableFuture<Void> waiting = first.thenRun(replica::catchUp);
            Exchange append = broker.next();
            broker.behave();
            append.serve();

            assertThat(second.join()).isEqualTo("ab");
            assertThatThrownBy(waiting::join).hasMessageContaining("wait for itself");
        }
    }

    /** Joins its commands, and breaks on an exclamation mark. */
    private static final class Text implements StateMachine<String> {
        private String text;

        Text(String text) {
            this.text = text;
        }

        @Override
        public String apply(Entry command) {
            text += command.valueAsString();
            if (text.endsWith("!")) {
                throw new ArithmeticException("a bug");
            }
            return text;
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
