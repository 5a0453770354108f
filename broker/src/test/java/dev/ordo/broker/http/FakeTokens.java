package dev.ordo.broker.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.metadata.TokenTable;
import dev.ordo.broker.security.Gate;
import dev.ordo.broker.security.Tokens;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Right;
import dev.ordo.protocol.Secrets;
import dev.ordo.protocol.TokenDescription;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** A token table in memory. A test decides what catching up with the cluster comes to. */
public final class FakeTokens implements Tokens {
    volatile Supplier<CompletableFuture<Void>> catchUp = () -> completedFuture(null);
    volatile boolean caughtUp = true;

    private final FakeCore core;
    private final List<Supplier<CompletableFuture<Void>>> listeners = new CopyOnWriteArrayList<>();
    private volatile TokenTable table = TokenTable.EMPTY;

    public FakeTokens(FakeCore core) {
        this.core = core;
    }

    void loseQuorum() {
        catchUp = () -> CompletableFuture.failedFuture(new ProblemException(ErrorCode.UNAVAILABLE, "no quorum"));
    }

    /** Returns the secret. */
    String add(String name, String prefix, Right... rights) {
        String secret = Secrets.draw();
        create(Gate.hash(secret), new TokenDescription(name, List.of(rights), prefix, 0, null));
        return secret;
    }

    @Override
    public TokenTable known() {
        return table;
    }

    @Override
    public Optional<TokenDescription> withHash(String hash) {
        return Optional.ofNullable(table.byHash().get(hash));
    }

    @Override
    public boolean hasCaughtUp() {
        return caughtUp;
    }

    @Override
    public CompletableFuture<Void> catchUp() {
        return catchUp.get();
    }

    @Override
    public synchronized CompletableFuture<TokenDescription> create(String hash, TokenDescription token) {
        table = table.after(table.adding(hash, token));
        return completedFuture(token);
    }

    @Override
    public synchronized CompletableFuture<Void> revoke(String name) {
        table.hashOf(name).ifPresent(hash -> table = table.after(table.revoking(hash)));
        return CompletableFuture.allOf(listeners.stream().map(Supplier::get).toArray(CompletableFuture[]::new));
    }

    @Override
    public void onRevocation(Supplier<CompletableFuture<Void>> listener) {
        listeners.add(listener);
    }

    @Override
    public Optional<String> topicName(UUID topicId) {
        return core.list(null, Integer.MAX_VALUE, "").join().topics().stream()
                .filter(topic -> topic.id().equals(topicId))
                .map(topic -> topic.name())
                .findAny();
    }
}
