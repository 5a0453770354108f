package dev.ordo.client;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.NewToken;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Secrets;
import dev.ordo.protocol.Ticket;
import dev.ordo.protocol.TokenDescription;
import dev.ordo.protocol.TokenList;
import dev.ordo.protocol.TokenRequest;
import dev.ordo.protocol.TopicNames;
import dev.ordo.protocol.WhoAmI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A cluster's tokens. Making, listing and revoking them takes the admin right on all topics. */
public final class Tokens {
    private static final String PATH = "/v1/tokens";

    private final Session session;

    Tokens(Session session) {
        this.session = session;
    }

    /** Makes a token that works at once, on every broker. Keep its secret: the cluster stores only a hash. */
    public NewToken create(String name, TokenSpec spec) {
        // Drawn here, so that a retry after a lost answer finds its own token, and not one whose secret nobody has.
        TokenRequest request = new TokenRequest(name, spec.rights(), spec.prefix(), spec.lifetime(), Secrets.draw());
        return OrdoException.typed(() -> session.admin().change("POST", PATH, request, NewToken.class));
    }

    /** In the order of their names, with those that have expired. */
    public List<TokenDescription> list() {
        return OrdoException.typed(
                () -> session.admin().get(PATH, TokenList.class).tokens());
    }

    /** Returns once every broker in contact refuses the token, and has ended its streams. */
    public void revoke(String name) {
        try {
            session.admin().remove(PATH + "/" + TokenRequest.checkName(name), ErrorCode.TOKEN_NOT_FOUND);
        } catch (ProblemException e) {
            throw OrdoException.of(e.problem());
        }
    }

    /** What this client's own token may do. Any token may ask. */
    public WhoAmI whoAmI() {
        return OrdoException.typed(() -> session.admin().get("/v1/whoami", WhoAmI.class));
    }

    /** Lets a browser read one topic, for up to an hour, without this client's token. It takes the read right. */
    public Ticket ticket(String topic, Duration lifetime) {
        return OrdoException.typed(() -> session.admin()
                .change(
                        "POST",
                        "/v1/topics/" + TopicNames.check(topic) + "/tickets",
                        Map.of("expires_in", lifetime),
                        Ticket.class));
    }
}
