package dev.ordo.broker.security;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import java.util.Locale;

/** Why a caller counts as unauthenticated. A program finds it in the problem's {@code reason}. */
enum Denial {
    MISSING,
    UNKNOWN,
    EXPIRED,
    REVOKED;

    ProblemException because(String detail) {
        return new ProblemException(
                Problem.of(ErrorCode.UNAUTHENTICATED, detail).with("reason", name().toLowerCase(Locale.ROOT)));
    }
}
