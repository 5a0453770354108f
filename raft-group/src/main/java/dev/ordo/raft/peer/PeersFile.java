package dev.ordo.raft.peer;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.file.ChecksummedFile;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What this broker remembers of the others. A change holds at once, and reaches the disk in the background. */
final class PeersFile {
    /** By broker id. Of a decommissioned broker only the id is kept. */
    record Content(Map<Integer, Life> runs, Map<Integer, Contact> contacts, Set<Integer> decommissioned) {
        static final Content EMPTY = new Content(Map.of(), Map.of(), Set.of());

        Content with(int brokerId, Life run) {
            Map<Integer, Life> all = new HashMap<>(runs);
            all.put(brokerId, run);
            return decommissioned.contains(brokerId) ? this : new Content(all, contacts, decommissioned);
        }

        Content with(int brokerId, Contact contact) {
            Map<Integer, Contact> all = new HashMap<>(contacts);
            all.put(brokerId, contact);
            return decommissioned.contains(brokerId) ? this : new Content(runs, all, decommissioned);
        }

        Content decommissioning(int brokerId) {
            Content next = new Content(new HashMap<>(runs), new HashMap<>(contacts), new HashSet<>(decommissioned));
            next.runs.remove(brokerId);
            next.contacts.remove(brokerId);
            next.decommissioned.add(brokerId);
            return next;
        }

        private byte[] encode() {
            return new JsonObject()
                    .put("runs", ByBroker.toJson(runs, Life::toJson))
                    .put("contacts", ByBroker.toJson(contacts, Contact::toJson))
                    .put("decommissioned", new JsonArray(List.copyOf(decommissioned)))
                    .toBuffer()
                    .getBytes();
        }

        private static Content decode(byte[] bytes) {
            JsonObject json = new JsonObject(Buffer.buffer(bytes));
            return new Content(
                    ByBroker.fromJson(json.getJsonObject("runs"), Life::fromJson),
                    ByBroker.fromJson(json.getJsonObject("contacts"), Contact::fromJson),
                    json.getJsonArray("decommissioned").stream()
                            .map(Integer.class::cast)
                            .collect(toUnmodifiableSet()));
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(PeersFile.class);

    private final ChecksummedFile file;
    private final Consumer<Throwable> failed;
    private volatile Content latest;
    private volatile Content stored;
    private CompletableFuture<Void> storing = CompletableFuture.completedFuture(null);
    private boolean closed;

    PeersFile(ChecksummedFile file, Consumer<Throwable> failed) {
        this.file = file;
        this.failed = failed;
        stored = load(file);
        latest = stored;
    }

    Content latest() {
        return latest;
    }

    /** What a crash could not take back. */
    Content stored() {
        return stored;
    }

    synchronized void change(UnaryOperator<Content> change) {
        Content next = change.apply(latest);
        if (!closed && !next.equals(latest)) {
            latest = next;
            // After one failure no later write runs: an fsync is never tried again.
            storing = storing.thenRunAsync(this::store);
        }
    }

    /** Waits for the disk, so that nothing is written after the directory has closed. */
    void close() {
        CompletableFuture<Void> last;
        synchronized (this) {
            closed = true;
            last = storing;
        }
        last.exceptionally(reported -> null).join();
    }

    private void store() {
        Content content = latest;
        try {
            if (!content.equals(stored)) {
                file.store(content.encode());
                stored = content;
            }
        } catch (RuntimeException e) {
            failed.accept(e);
            throw e;
        }
    }

    private static Content load(ChecksummedFile file) {
        try {
            return file.load().map(Content::decode).orElse(Content.EMPTY);
        } catch (DamagedDataException e) {
            LOG.warn("{} is damaged, so this broker gets to know its peers afresh", file.path());
            return Content.EMPTY;
        }
    }
}
