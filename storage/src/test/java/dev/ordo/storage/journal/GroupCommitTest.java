package dev.ordo.storage.journal;

import static dev.ordo.storage.journal.JournalFixture.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class GroupCommitTest {
    private final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private final List<List<Long>> writes = new CopyOnWriteArrayList<>();
    private final List<Thread> callers = new ArrayList<>();

    @Test
    void anIdleDiskIsWrittenByTheCallerItself() {
        new GroupCommit(changes -> callers.add(Thread.currentThread()), failures::add).commit(change(1));
        assertThat(callers).containsExactly(Thread.currentThread());
    }

    @Test
    void thoseWhoWaitShareAWriteAndACopySeesAllBeforeIt() throws InterruptedException {
        CompletableFuture<Boolean> disk = new CompletableFuture<>();
        GroupCommit commits = new GroupCommit(
                changes -> {
                    disk.join();
                    writes.add(changes.stream().map(Change::replica).toList());
                },
                failures::add);
        call(() -> commits.commit(change(1)));
        call(() -> commits.commit(change(2)));
        call(() -> commits.commit(change(3)));
        call(() -> commits.commitCurrent(() -> change(100 + writes.size())));
        call(() -> commits.commit(change(4)));
        callers.get(2).interrupt();

        disk.complete(true);
        for (Thread caller : callers) {
            caller.join();
        }
        assertThat(writes).containsExactly(List.of(1L), List.of(2L, 3L), List.of(102L, 4L));
    }

    @Test
    void aFailedWriteIsReportedOnceAndNeverRetried() {
        GroupCommit commits = new GroupCommit(
                changes -> {
                    writes.add(List.of());
                    throw new UncheckedIOException(new IOException("Input/output error"));
                },
                failures::add);
        for (int attempt = 0; attempt < 3; attempt++) {
            assertThatThrownBy(() -> commits.commit(change(1)))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining("Input/output error");
        }
        assertThat(writes).hasSize(1);
        assertThat(failures).hasSize(1);
    }

    private void call(Runnable commit) {
        Thread caller = new Thread(commit);
        callers.add(caller);
        caller.start();
        await().until(() -> caller.getState() == Thread.State.WAITING);
    }

    private static List<Change> change(long replica) {
        return List.of(Change.vote(replica, Vote.NONE));
    }
}
