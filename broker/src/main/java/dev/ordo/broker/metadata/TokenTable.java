package dev.ordo.broker.metadata;

import dev.ordo.protocol.TokenDescription;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's tokens.
 *
 * @param revision how many edits have taken effect
 * @param byHash by the SHA-256 of the secret, in hex; the secret itself is kept nowhere
 */
public record TokenTable(long revision, Map<String, TokenDescription> byHash) {
    public static final TokenTable EMPTY = new TokenTable(0, Map.of());

    /**
     * Void unless it is the next revision. So what its proposer checked still holds, and a late copy of it cannot bring
     * back a token that was revoked since.
     *
     * @param token null to revoke
     */
    public record Edit(long revision, String hash, @Nullable TokenDescription token) {}

    public TokenTable {
        byHash = Collections.unmodifiableMap(new TreeMap<>(byHash));
    }

    public Optional<String> hashOf(String name) {
        return byHash.entrySet().stream()
                .filter(entry -> entry.getValue().name().equals(name))
                .map(Map.Entry::getKey)
                .findAny();
    }

    public Edit adding(String hash, TokenDescription token) {
        return new Edit(revision + 1, hash, token);
    }

    public Edit revoking(String hash) {
        return new Edit(revision + 1, hash, null);
    }

    public TokenTable after(Edit edit) {
        if (edit.revision() != revision + 1) {
            return this;
        }
        Map<String, TokenDescription> edited = new TreeMap<>(byHash);
        edited.compute(edit.hash(), (hash, before) -> edit.token());
        return new TokenTable(edit.revision(), edited);
    }
}
