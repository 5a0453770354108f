package dev.ordo.broker.http;

import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.security.Caller;
import dev.ordo.broker.security.Gate;
import dev.ordo.protocol.ProblemException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The requests and streams of one event loop that were let in by a token, and that end when it does. */
final class Sessions {
    /** For tokens that expire, and for revocations that came by way of the metadata alone. */
    private static final long CHECK_MILLIS = 500;

    private static final class Session {
        final Caller caller;
        final Consumer<ProblemException> end;

        Session(Caller caller, Consumer<ProblemException> end) {
            this.caller = caller;
            this.end = end;
        }
    }

    private final Gate gate;
    private final Set<Session> open = new HashSet<>();

    Sessions(Loop loop, Gate gate) {
        this.gate = gate;
        if (!gate.isOpen()) {
            loop.context().owner().setPeriodic(CHECK_MILLIS, ignored -> endThoseOver());
            gate.tokens().onRevocation(() -> CompletableFuture.runAsync(this::endThoseOver, loop::execute));
        }
    }

    /** Calls {@code end} once the caller may no longer be served, even at once, unless the returned action is run first. */
    Runnable open(Caller caller, Consumer<ProblemException> end) {
        if (gate.isOpen()) {
            return () -> {};
        }
        Session session = new Session(caller, end);
        open.add(session);
        endIfOver(session);
        return () -> open.remove(session);
    }

    private void endThoseOver() {
        List.copyOf(open).forEach(this::endIfOver);
    }

    private void endIfOver(Session session) {
        ProblemException objection = gate.objection(session.caller);
        if (objection != null && open.remove(session)) {
            session.end.accept(objection);
        }
    }
}
