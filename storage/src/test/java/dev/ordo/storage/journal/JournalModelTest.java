package dev.ordo.storage.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.storage.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random operations on a journal and on plain maps must agree, while files are recycled and the journal reopened. */
class JournalModelTest extends JournalFixture {
    private static final class Model {
        final TreeMap<Long, JournalEntry> entries = new TreeMap<>();
        long first = 1;
        Vote vote = Vote.NONE;
        boolean removed;

        long next() {
            return first + entries.size();
        }
    }

    private final Map<Long, Model> models = new HashMap<>();
    private final long[] replicas = {0, 1, 2, 3};

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void agreesWithAModel(long seed) {
        Random random = new Random(seed);
        reopen();
        for (int step = 1; step <= 600; step++) {
            // Some groups are nearly idle, so that their entries must be copied forward.
            int slot = Math.min(random.nextInt(4), Math.min(random.nextInt(4), random.nextInt(4)));
            change(random, slot);
            if (random.nextInt(15) == 0) {
                models.forEach(this::verify);
                reopen();
                models.forEach(this::verify);
            }
        }
        assertThat(failures).isEmpty();
    }

    private void change(Random random, int slot) {
        Model model = models.computeIfAbsent(replicas[slot], replica -> new Model());
        GroupLog log = journal.log(replicas[slot]);
        int dice = random.nextInt(100);
        if (dice < 60) {
            List<JournalEntry> batch = new ArrayList<>();
            for (int left = 1 + random.nextInt(4); left > 0; left--) {
                int size = random.nextInt(slot > 0 ? 300 : random.nextInt(30) == 0 ? 2 * FILE_BYTES : 5000);
                JournalEntry entry = new JournalEntry(
                        model.next(), 1 + random.nextInt(9), (byte) random.nextInt(), Bytes.payload(random, size));
                model.entries.put(entry.index(), entry);
                batch.add(entry);
            }
            log.keepRecent(random.nextBoolean());
            log.append(batch);
        } else if (dice < 76) {
            model.first += random.nextInt(model.entries.size() + 3);
            model.entries.headMap(model.first).clear();
            log.truncatePrefix(model.first);
        } else if (dice < 86) {
            long lastKept = model.next() - 1 - random.nextInt(4);
            model.entries.tailMap(lastKept, false).clear();
            log.truncateSuffix(lastKept);
        } else if (dice < 96) {
            model.vote = new Vote(model.vote.term() + 1, "peer-é" + dice);
            log.saveVote(model.vote);
        } else if (dice < 99) {
            model.first = 1L + random.nextInt(random.nextBoolean() ? 20 : Integer.MAX_VALUE);
            model.entries.clear();
            log.reset(model.first);
        } else {
            journal.remove(replicas[slot]);
            models.put(replicas[slot], new Model());
            models.get(replicas[slot]).removed = true;
            replicas[slot] += replicas.length;
        }
    }

    private void verify(long replica, Model model) {
        GroupLog log = journal.log(replica);
        assertThat(journal.isRemoved(replica)).isEqualTo(model.removed);
        assertThat(log.vote()).isEqualTo(model.vote);
        assertThat(log.firstIndex()).isEqualTo(model.first);
        assertThat(log.lastIndex()).isEqualTo(model.next() - 1);
        model.entries.forEach(
                (index, entry) -> assertThat(new JournalEntry(index, log.term(index), log.kind(index), log.read(index)))
                        .isEqualTo(entry));
        assertThat(log.term(model.next())).isZero();
        assertThat(log.read(model.next())).isNull();
    }
}
