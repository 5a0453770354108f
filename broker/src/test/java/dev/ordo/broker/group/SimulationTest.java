package dev.ordo.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Membership;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Message.Renewed.Standing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Workers join, leave, crash, pause and commit at random, while answers are lost and the coordinator fails over. */
class SimulationTest {
    private static final String GROUP = "billing";
    private static final Duration LEASE = Duration.ofSeconds(10);
    private static final int STEPS = 3_000;

    private SplittableRandom random;
    private SimulatedCoordinator coordinator;
    private List<Worker> workers;
    /** By shard: every record below this has been worked on. */
    private long[] worked;

    private long[] acknowledged;
    private long[] committed;
    private int refusedCommits;

    /** Kept because a future swallows a failed assertion until it is joined. */
    private final List<CompletableFuture<Void>> answers = new ArrayList<>();

    static IntStream seeds() {
        return IntStream.range(0, 30);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noRecordIsSkippedAndNoShardHasTwoOwners(int seed) {
        random = new SplittableRandom(seed);
        int shards = 1 + random.nextInt(12);
        coordinator = new SimulatedCoordinator(shards);
        worked = new long[shards];
        acknowledged = new long[shards];
        committed = new long[shards];
        workers = IntStream.range(0, 3 + random.nextInt(4))
                .mapToObj(id -> new Worker("w" + id))
                .toList();

        for (int step = 0; step < STEPS; step++) {
            step();
            noShardHasTwoOwners();
            noCommitIsLostOrGoesBack();
        }

        assertThat(refusedCommits).as("stale commits that were tried").isPositive();
        everyoneSettlesEvenlyWithinTwoPolls(shards);
        answers.forEach(answer -> answer.getNow(null));
    }

    private void step() {
        Worker worker = workers.get(random.nextInt(workers.size()));
        int dice = random.nextInt(100);
        if (dice < 25) {
            coordinator.commitOne();
        } else if (dice < 37) {
            coordinator.pass(Duration.ofMillis(random.nextInt(2_000)));
        } else if (dice < 38) {
            coordinator.failOver(random.nextBoolean());
        } else if (!worker.waiting && coordinator.nanos >= worker.pausedUntil) {
            worker.act(dice - 38);
        }
    }

    private void noShardHasTwoOwners() {
        assertThat(workers.stream()
                        .filter(Worker::mayRead)
                        .flatMap(worker -> worker.positions.keySet().stream())
                        .toList())
                .doesNotHaveDuplicates();
    }

    private void noCommitIsLostOrGoesBack() {
        for (int shard = 0; shard < worked.length; shard++) {
            Long now = coordinator.claims(GROUP).get(shard).committed();
            long offset = now == null ? 0 : now;
            assertThat(offset).isBetween(Math.max(committed[shard], acknowledged[shard]), worked[shard]);
            committed[shard] = offset;
        }
    }

    private void everyoneSettlesEvenlyWithinTwoPolls(int shards) {
        coordinator.commitAll();
        // The first round only brings back those whose leases have ended.
        for (int round = 0; round < 3; round++) {
            for (Worker worker : workers) {
                worker.sync(true);
                coordinator.commitAll();
            }
        }
        int share = shards / workers.size();
        assertThat(workers)
                .allSatisfy(worker -> assertThat(worker.positions.size()).isBetween(share, share + 1));
        assertThat(workers.stream().flatMap(worker -> worker.positions.keySet().stream()))
                .hasSize(shards)
                .doesNotHaveDuplicates();
    }

    private final class Worker {
        Membership who;
        long generation;
        Map<Integer, Long> positions = new HashMap<>();
        /** Some earlier page, which a careless worker may commit at any time. */
        GroupCall.Commit oldPage;

        long leaseEnd;
        long pausedUntil;
        boolean waiting;
        boolean inDoubt;

        Worker(String name) {
            who = new Membership(GROUP, name, random.nextLong());
        }

        boolean mayRead() {
            return !inDoubt && coordinator.nanos < leaseEnd;
        }

        void act(int dice) {
            if (dice < 18) {
                sync(random.nextInt(10) > 0);
            } else if (dice < 34) {
                work();
            } else if (dice < 44) {
                commit(new GroupCall.Commit(who, generation, positions));
            } else if (dice < 48 && oldPage != null) {
                commit(oldPage);
            } else if (dice < 57) {
                renew();
            } else if (dice < 59) {
                pausedUntil = coordinator.nanos + random.nextLong(3 * LEASE.toNanos());
            } else if (dice < 60) {
                restart();
            } else {
                inDoubt = true;
                send(tenure -> tenure.leave(GroupCall.Leave.of(who)), reply -> {});
            }
        }

        void sync(boolean answerArrives) {
            long sent = coordinator.nanos;
            inDoubt = true;
            GroupCall.Sync call = new GroupCall.Sync(who, generation, new GroupCall.Terms(LEASE, false), null);
            send(tenure -> tenure.sync(call), reply -> {
                if (reply instanceof Message.Assigned assigned && answerArrives) {
                    positions.keySet().retainAll(assigned.shards());
                    positions.putAll(assigned.starts());
                    assertThat(positions.keySet()).containsExactlyInAnyOrderElementsOf(assigned.shards());
                    generation = assigned.generation();
                    leaseEnd = sent + LEASE.toNanos();
                    inDoubt = false;
                }
            });
        }

        private void work() {
            if (mayRead()) {
                positions.replaceAll((shard, offset) -> {
                    // Above its position, a commit could only be a stale one of an earlier owner.
                    assertThat(offset).as("where a worker reads on").isBetween(committed[shard], worked[shard]);
                    worked[shard] = Math.max(worked[shard], offset + 3);
                    return offset + 3;
                });
                if (random.nextInt(4) == 0) {
                    oldPage = new GroupCall.Commit(who, generation, positions);
                }
            }
        }

        private void commit(GroupCall.Commit commit) {
            boolean isOwner = mayRead() && commit.who().equals(who) && commit.generation() == generation;
            send(tenure -> tenure.commit(commit), reply -> {
                if (reply instanceof Message.Done) {
                    commit.offsets()
                            .forEach((shard, offset) -> acknowledged[shard] = Math.max(acknowledged[shard], offset));
                } else if (((Message.Failed) reply).problem().code() == ErrorCode.LEASE_LOST) {
                    assertThat(isOwner && mayRead()).as("an owner was refused").isFalse();
                    refusedCommits++;
                }
            });
        }

        private void renew() {
            long sent = coordinator.nanos;
            send(tenure -> tenure.renew(new GroupCall.Renew(who, generation, 0, null)), reply -> {
                if (((Message.Renewed) reply).standing() != Standing.LOST) {
                    leaseEnd = sent + LEASE.toNanos();
                }
            });
        }

        private void restart() {
            who = new Membership(GROUP, who.member(), random.nextLong());
            generation = 0;
            positions = new HashMap<>();
        }

        private void send(Function<Tenure, CompletableFuture<Message.Reply>> call, Consumer<Message.Reply> answered) {
            waiting = true;
            answers.add(coordinator.begin(call).thenAccept(reply -> {
                waiting = false;
                answered.accept(reply);
            }));
        }
    }
}
