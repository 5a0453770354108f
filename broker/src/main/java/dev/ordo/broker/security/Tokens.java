package dev.ordo.broker.security;

import dev.ordo.broker.metadata.TokenTable;
import dev.ordo.protocol.TokenDescription;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The tokens that the cluster stores. Each future completes within 10 seconds, and fails only with a {@code ProblemException}. */
public interface Tokens {
    /** What this broker has heard so far. It needs no quorum. */
    TokenTable known();

    /** From {@link #known}, unless this broker has been told that the token is revoked. */
    Optional<TokenDescription> withHash(String hash);

    /** False just after a start, while {@link #known} may hold a token that was revoked when this broker was down. */
    boolean hasCaughtUp();

    /** Completes once {@link #known} reflects all that was committed before the call. Without a quorum it fails. */
    CompletableFuture<Void> catchUp();

    /** Succeeds too if the name already belongs to that very secret, and gives the token as it is stored. */
    CompletableFuture<TokenDescription> create(String hash, TokenDescription token);

    /** Completes once every broker in contact refuses the token, and has ended what it had under way. */
    CompletableFuture<Void> revoke(String name);

    /** A revocation waits for the future that the listener returns. */
    void onRevocation(Supplier<CompletableFuture<Void>> listener);

    /** Rights go by name, and streams by id. Empty for a topic that this broker has not heard of. */
    Optional<String> topicName(UUID topicId);
}
