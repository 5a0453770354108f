package dev.ordo.broker.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.metadata.Change;
import dev.ordo.broker.metadata.Member;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.TokenTable;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.security.Tokens;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TokenDescription;
import dev.ordo.raft.peer.Payload;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.Service;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * Keeps tokens in the metadata. A revocation is also told to each broker directly: a follower hears of a commit only
 * later, and one that has lost its link to the metadata's leader does not hear of it at all.
 */
public final class TokenAdmin implements Tokens, AutoCloseable {
    private static final int MAX_TOKENS = 10_000;
    private static final int TIMEOUT_MILLIS = 2_000;

    private final int brokerId;
    private final MetadataGroup metadata;
    private final PeerNetwork network;
    private final MetadataRequests requests;
    private final CatchUps catchUps;
    private final List<Supplier<CompletableFuture<Void>>> listeners = new CopyOnWriteArrayList<>();

    /** By a revoked token's hash, a revision of the table that lacks it. Kept until this broker has that revision. */
    private final Map<String, Long> revokedAhead = new ConcurrentHashMap<>();

    public TokenAdmin(int brokerId, MetadataGroup metadata, PeerNetwork network) {
        this.brokerId = brokerId;
        this.metadata = metadata;
        this.network = network;
        requests = new MetadataRequests(metadata);
        catchUps = new CatchUps(metadata);
        metadata.watch(this::forgetWhatTheTableKnows);
        network.serve(Service.TOKENS, (notice, reply) -> {
            long revision = notice.readLong();
            withdraw(notice.toString(US_ASCII), revision).thenRun(() -> reply.accept(Payload.of(new byte[0])));
        });
    }

    @Override
    public TokenTable known() {
        return metadata.known().tokens();
    }

    @Override
    public Optional<TokenDescription> withHash(String hash) {
        // In this order: a notice is forgotten only after the table has changed.
        return revokedAhead.containsKey(hash)
                ? Optional.empty()
                : Optional.ofNullable(known().byHash().get(hash));
    }

    @Override
    public boolean hasCaughtUp() {
        return catchUps.hasTried();
    }

    @Override
    public CompletableFuture<Void> catchUp() {
        return catchUps.next();
    }

    @Override
    public CompletableFuture<TokenDescription> create(String hash, TokenDescription token) {
        return requests.run(deadline -> {
            TokenTable table = requests.confirmed(deadline).tokens();
            TokenDescription stored;
            while ((stored = table.byHash().get(hash)) == null) {
                if (table.hashOf(token.name()).isPresent()) {
                    throw new ProblemException(
                            ErrorCode.TOKEN_EXISTS,
                            "there is a token '%s' already; choose another name, or revoke that one first"
                                    .formatted(token.name()));
                }
                if (table.byHash().size() >= MAX_TOKENS) {
                    throw ProblemException.tooLarge(
                            "a cluster holds at most %d tokens; revoke some".formatted(MAX_TOKENS), MAX_TOKENS);
                }
                table = requests.change(new Change.EditTokens(table.adding(hash, token)), deadline)
                        .tokens();
            }
            if (!stored.name().equals(token.name())
                    || !stored.rights().equals(token.rights())
                    || !stored.prefix().equals(token.prefix())) {
                throw new ProblemException(
                        ErrorCode.TOKEN_EXISTS, "another token has this secret; leave 'secret' out to have one drawn");
            }
            return stored;
        });
    }

    @Override
    public CompletableFuture<Void> revoke(String name) {
        return requests.run(deadline -> {
                    Metadata cluster = requests.confirmed(deadline);
                    String hash = cluster.tokens().hashOf(name).orElseThrow(TokenAdmin::notFound);
                    while (cluster.tokens().byHash().containsKey(hash)) {
                        cluster = requests.change(
                                new Change.EditTokens(cluster.tokens().revoking(hash)), deadline);
                    }
                    tellAll(cluster, hash, deadline);
                    return hash;
                })
                .thenAccept(hash -> {});
    }

    @Override
    public void onRevocation(Supplier<CompletableFuture<Void>> listener) {
        listeners.add(listener);
    }

    @Override
    public Optional<String> topicName(UUID topicId) {
        return Optional.ofNullable(metadata.known().topic(topicId)).map(Topic::name);
    }

    @Override
    public void close() {
        requests.close();
    }

    private void tellAll(Metadata cluster, String hash, Deadline deadline) {
        long revision = cluster.tokens().revision();
        for (Member member : cluster.members()) {
            MetadataRequests.afterChange(() -> deadline.retry(
                    "the token is revoked, but broker %d has not confirmed that it knows; check /v1/cluster"
                            .formatted(member.id()),
                    () -> tell(member.id(), hash, revision)
                            .handle((told, failure) -> Optional.of(member).filter(any -> failure == null))));
        }
    }

    private CompletableFuture<?> tell(int broker, String hash, long revision) {
        if (broker == brokerId) {
            return withdraw(hash, revision);
        }
        Payload notice = out -> out.writeLong(revision).writeCharSequence(hash, US_ASCII);
        return network.isUp(broker)
                ? network.ask(broker, Service.TOKENS, notice, TIMEOUT_MILLIS)
                : completedFuture(null);
    }

    private CompletableFuture<Void> withdraw(String hash, long revision) {
        revokedAhead.put(hash, revision);
        forgetWhatTheTableKnows();
        return CompletableFuture.allOf(listeners.stream().map(Supplier::get).toArray(CompletableFuture[]::new));
    }

    private void forgetWhatTheTableKnows() {
        revokedAhead.values().removeIf(revision -> revision <= known().revision());
    }

    /** It does not repeat the name, since people paste the secret there. */
    private static ProblemException notFound() {
        return new ProblemException(
                ErrorCode.TOKEN_NOT_FOUND, "there is no token of that name; `ordo token list` shows the names");
    }
}
