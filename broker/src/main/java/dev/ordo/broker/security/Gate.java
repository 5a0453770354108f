package dev.ordo.broker.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Ticket;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells who a caller is. A token that this broker knows costs one hash and one look-up. One that it does not know is
 * refused only once a majority has confirmed that there is none, so a token that was just made works everywhere.
 */
public final class Gate {
    private static final String BEARER = "Bearer ";

    private final @Nullable Supplier<AdminToken> admin;
    private final Tokens tokens;
    private final InstantSource clock;

    /** With no admin token, the gate is open. */
    public Gate(@Nullable Supplier<AdminToken> admin, Tokens tokens, InstantSource clock) {
        this.admin = admin;
        this.tokens = tokens;
        this.clock = clock;
    }

    /** A secret is long and random, so a slow hash would add nothing. */
    public static String hash(String secret) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    public boolean isOpen() {
        return admin == null;
    }

    public Tokens tokens() {
        return tokens;
    }

    public long nowMillis() {
        return clock.millis();
    }

    /** Finds the holder of an {@code Authorization} header. Ask for an {@link #objection} before serving them. */
    public CompletableFuture<Caller> identify(@Nullable String authorization) {
        if (isOpen()) {
            return completedFuture(Caller.ANYONE);
        }
        if (authorization == null || !authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return failedFuture(Denial.MISSING.because(
                    "this broker needs a token; set ORDO_TOKEN, or send the header 'Authorization: Bearer TOKEN'"));
        }
        String hash = hash(authorization.substring(BEARER.length()).strip());
        return find(
                () -> holderOf(hash),
                "this cluster has no such token: it is mistyped, revoked, or another cluster's; check it, or make a new one");
    }

    /** The same for a ticket that is shown for a topic. */
    public CompletableFuture<Caller> identifyByTicket(String text, String topic) {
        if (isOpen()) {
            return completedFuture(Caller.ANYONE);
        }
        String otherwise = "this ticket is mistyped, or is for another topic, or its token is revoked; get a new one";
        return TicketText.parse(text)
                .map(ticket -> find(() -> holderOf(ticket, topic), otherwise))
                .orElseGet(() -> failedFuture(Denial.UNKNOWN.because(otherwise)));
    }

    /** Why a caller who was identified is not to be served now, or null. */
    public @Nullable ProblemException objection(Caller caller) {
        if (isOpen()) {
            return null;
        }
        if (holderOf(caller.hash()).isEmpty()) {
            return Denial.REVOKED.because("token '%s' has been revoked; use another".formatted(caller));
        }
        Long tokenEnd = caller.token().expiresAt();
        if (tokenEnd != null && tokenEnd <= nowMillis()) {
            return Denial.EXPIRED.because(
                    "token '%s' expired at %s; make a new one".formatted(caller, Instant.ofEpochMilli(tokenEnd)));
        }
        Long ticketEnd = caller.ticketEnd();
        if (ticketEnd != null && ticketEnd <= nowMillis()) {
            return Denial.EXPIRED.because(
                    "this ticket expired at %s; get a new one".formatted(Instant.ofEpochMilli(ticketEnd)));
        }
        return null;
    }

    /** It ends no later than the caller's token. An open gate gives one too, so that a page works either way. */
    public Ticket ticket(Caller caller, String topic, Duration lifetime) {
        long end = Math.min(
                nowMillis() + lifetime.toMillis(),
                Objects.requireNonNullElse(caller.token().expiresAt(), Long.MAX_VALUE));
        return new Ticket(
                isOpen()
                        ? "open"
                        : TicketText.signed(admin().secret(), caller, topic, end)
                                .text(),
                end);
    }

    private CompletableFuture<Caller> find(Supplier<Optional<Caller>> lookUp, String otherwise) {
        Optional<Caller> known = lookUp.get();
        if (known.isPresent() && (tokens.hasCaughtUp() || known.get().equals(admin().caller()))) {
            return completedFuture(known.get());
        }
        return tokens.catchUp()
                .handle((caughtUp, noQuorum) -> lookUp.get()
                        .map(CompletableFuture::completedFuture)
                        .orElseGet(() -> failedFuture(noQuorum == null ? Denial.UNKNOWN.because(otherwise) : noQuorum)))
                .thenCompose(found -> found);
    }

    private Optional<Caller> holderOf(String hash) {
        Caller ofFile = admin().caller();
        return ofFile.hash().equals(hash)
                ? Optional.of(ofFile)
                : tokens.withHash(hash).map(token -> new Caller(hash, token, null));
    }

    private Optional<Caller> holderOf(TicketText ticket, String topic) {
        Optional<String> hash = ticket.tokenName().equals(Caller.ADMIN_NAME)
                ? Optional.of(admin().caller().hash())
                : tokens.known().hashOf(ticket.tokenName());
        return hash.filter(found -> ticket.isSignedFor(admin().secret(), found, topic))
                .flatMap(this::holderOf)
                .map(holder -> new Caller(holder.hash(), holder.token(), ticket.endMillis()));
    }

    private AdminToken admin() {
        return requireNonNull(admin).get();
    }
}
