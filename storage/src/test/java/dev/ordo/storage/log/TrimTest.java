package dev.ordo.storage.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.ordo.storage.Bytes;
import dev.ordo.storage.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class TrimTest extends ShardLogFixture {
    @Test
    void aTrimCountsAtOnceButChangesNoFileUntilACheckpointHasIt() {
        appendUpTo(50);
        checkpoint();
        List<Path> before = segments();

        log.trim(100);
        assertThat(log.read(100, 0)).containsExactly(excerpt(33));
        assertThat(log.offsetAt(0)).isEqualTo(100);
        assertThat(catchThrowableOfType(TrimmedException.class, () -> log.read(99, 0))
                        .startOffset())
                .isEqualTo(100);
        assertThatThrownBy(() -> log.trim(151)).hasMessageContaining("ends at 150");
        log.reclaim(checkpoint);
        assertThat(log.awaitsReclaim()).isTrue();
        assertThat(segments()).isEqualTo(before);

        checkpoint();
        assertThat(log.awaitsReclaim()).isFalse();
        assertThat(segments()).isEqualTo(before.subList(2, before.size()));
        reopen();
        assertThat(log.startOffset()).isEqualTo(100);
        assertHoldsFrom(100, 50);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void spaceComesBackFromTheMiddleOfASegmentAndFromAllOfAnOpenOne() throws Exception {
        options = ShardLogOptions.DEFAULT;
        reopen();
        appendUpTo(1000);
        log.trim(2701);
        checkpoint();
        assertThat(kibibytesOnDisk()).isBetween(490L, 560L);
        assertThat(log.bytes()).isBetween(500_000L, 510_000L);
        assertHoldsFrom(2701, 1000);

        appendUpTo(1100);
        log.trim(3300);
        checkpoint();
        assertThat(segments()).isEmpty();
        assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain(replica.toString());

        reopen();
        assertThat(log.offsetAt(0)).isEqualTo(3300);
        appendUpTo(1101);
        assertHoldsFrom(3300, 1101);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void whatACrashKeptFromBeingFreedIsFreedAfterTheRestart() throws Exception {
        options = ShardLogOptions.DEFAULT;
        reopen();
        appendUpTo(200);
        log.trim(597);
        checkpoint = log.mark().force();
        reopen();

        assertThat(log.awaitsReclaim()).isTrue();
        log.reclaim(checkpoint);
        assertThat(kibibytesOnDisk()).isLessThan(60);
        assertHoldsFrom(597, 200);
    }

    @Test
    void damageEndsWhereTheLogStartsAndItsPatchesGoWithIt() throws IOException {
        appendUpTo(30);
        rot(2, 3, 4);
        assertThatThrownBy(() -> log.read(6, 0)).isInstanceOf(DamagedRangeException.class);
        log.patches().append(excerpt(2));
        log.patches().commit();

        log.trim(10);
        assertThat(log.damage()).containsExactly(new OffsetRange(10, 15));
        log.trim(15);
        checkpoint();
        assertThat(log.damage()).isEmpty();
        assertThat(segments()).hasSize(3);

        close();
        List<Finding> findings = new ArrayList<>();
        LogInspection.asOf(replica, checkpoint).verify(findings::add);
        assertThat(findings).isEmpty();
        assertThat(LogInspection.salvaged(replica).startOffset()).isLessThanOrEqualTo(15);
    }

    @Test
    void aSeekByTimePassesDamageOnlyIfAnOlderRecordFollows() throws IOException {
        appendUpTo(10);
        rot(3, 4);
        assertThat(log.offsetAt(excerpt(6).timestamp())).isEqualTo(18);
        assertThat(catchThrowableOfType(
                                DamagedRangeException.class,
                                () -> log.offsetAt(excerpt(5).timestamp()))
                        .offset())
                .isEqualTo(9);
    }

    @Test
    void aCopyFromAPeerThatTrimmedPastTheLiveLogSurvivesARestartAndReplacesIt() {
        appendUpTo(5);
        checkpoint();
        assertThat(log.staging().trim(61)).isEqualTo(61);
        IntStream.range(20, 30).forEach(number -> log.staging().append(excerpt(number)));
        log.staging().force();
        reopen();
        assertHoldsExactly(5);

        log.adopt(90);
        checkpoint();
        assertThat(log.startOffset()).isEqualTo(61);
        assertHoldsFrom(61, 30);
        assertThat(segments()).hasSize(1);
    }

    @Test
    void readersAndScrubsThatRaceTrimsGetTheRightRecordsOrAreToldOfTheTrim() {
        List<Damage> reported = new CopyOnWriteArrayList<>();
        log.watch(damage -> {
            if (damage == Damage.INDEX || !log.damage().isEmpty()) {
                reported.add(damage);
            }
        });
        AtomicBoolean done = new AtomicBoolean();
        List<CompletableFuture<Void>> racers = List.of(
                repeat(this::readAtTheStart, done),
                repeat(() -> new Scrub(bytes -> {}).check(log), done),
                repeat(() -> assertThat(log.offsetAt(0)).isLessThanOrEqualTo(log.startOffset()), done),
                repeat(
                        () -> {
                            log.trim(Math.max(0, log.nextOffset() - log.nextOffset() % 70));
                            checkpoint();
                        },
                        done));
        try {
            appendUpTo(1200);
        } finally {
            done.set(true);
        }
        racers.forEach(CompletableFuture::join);
        assertThat(reported).isEmpty();
        assertHoldsFrom(log.startOffset(), 1200);
    }

    private void readAtTheStart() {
        long offset = log.startOffset();
        try {
            int number = (int) (offset / 3);
            for (Excerpt read : log.read(offset, 100_000)) {
                assertThat(read).isEqualTo(excerpt(number++));
            }
        } catch (TrimmedException e) {
            assertThat(e.startOffset()).isGreaterThan(offset);
        }
    }

    private static CompletableFuture<Void> repeat(Runnable step, AtomicBoolean done) {
        return CompletableFuture.runAsync(
                () -> {
                    while (!done.get()) {
                        step.run();
                    }
                },
                task -> new Thread(task).start());
    }

    private void assertHoldsFrom(long offset, int end) {
        assertThat(log.read(offset, Integer.MAX_VALUE))
                .isEqualTo(IntStream.range((int) (offset / 3), end)
                        .mapToObj(ShardLogFixture::excerpt)
                        .toList());
    }

    /** Of excerpts in the first segment. */
    private void rot(int... numbers) throws IOException {
        Segment first = log.content().segments().get(0);
        List<Integer> positions = IntStream.of(numbers)
                .mapToObj(n -> first.positionBefore(3L * n))
                .toList();
        for (int position : positions) {
            Bytes.flipBit(queueFile(0), position + 100);
        }
    }

    private long kibibytesOnDisk() throws IOException {
        Process du = new ProcessBuilder("du", "-sk", replica.resolve("segments").toString()).start();
        return Long.parseLong(du.inputReader().readLine().replaceAll("\\s.*", ""));
    }
}
