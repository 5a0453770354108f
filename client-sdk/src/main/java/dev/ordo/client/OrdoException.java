package dev.ordo.client;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Any failure of the SDK. Its message names the cause and the cure; its subclasses are the ones worth catching. */
public class OrdoException extends RuntimeException {
    private final Problem problem;

    OrdoException(Problem problem) {
        super(problem.outcome() == Outcome.UNKNOWN ? "the outcome is unknown: " + problem.detail() : problem.detail());
        this.problem = problem;
    }

    static OrdoException of(Problem problem) {
        if (problem.outcome() == Outcome.UNKNOWN) {
            return new OutcomeUnknown(problem);
        }
        return switch (problem.code()) {
            case TOPIC_NOT_FOUND -> new TopicNotFound(problem);
            case UNAUTHENTICATED -> new Unauthenticated(problem);
            case FORBIDDEN -> new Forbidden(problem);
            case TOPIC_EXISTS -> new TopicExists(problem);
            case TOPIC_RECREATED -> new TopicRecreated(problem);
            case INVALID_REQUEST, TOO_LARGE, SHARD_NOT_FOUND -> new InvalidRequest(problem);
            case OFFSET_TRIMMED -> new OffsetTrimmed(problem);
            case OFFSET_BEYOND_TAIL -> new OffsetBeyondTail(problem);
            case OFFSET_MISMATCH -> new ConditionFailed(problem);
            case LEASE_LOST -> new LeaseLost(problem);
            case FENCED -> new Fenced(problem);
            case IDEMPOTENCY_KEY_REUSED -> new KeyReused(problem);
            default -> problem.code().retriable() ? new Unavailable(problem) : new OrdoException(problem);
        };
    }

    static InvalidRequest invalid(String detail) {
        return new InvalidRequest(Problem.of(ErrorCode.INVALID_REQUEST, detail));
    }

    /** For a write that is invalid, and is not even sent. */
    static InvalidRequest refused(String detail) {
        return new InvalidRequest(Problem.of(ErrorCode.INVALID_REQUEST, detail).withOutcome(Outcome.NOT_WRITTEN));
    }

    static long notNegative(String what, long number) {
        if (number < 0) {
            throw invalid("%s cannot be negative, as %d is".formatted(what, number));
        }
        return number;
    }

    /** Runs a check that comes before a write, and gives any problem that it meets its type and its outcome. */
    static <T> T beforeWriting(Supplier<T> check) {
        try {
            return check.get();
        } catch (ProblemException e) {
            throw of(e.problem().withOutcome(Outcome.NOT_WRITTEN));
        }
    }

    /** Runs an action, and gives any problem that it meets its type. */
    static <T> T typed(Supplier<T> action) {
        try {
            return action.get();
        } catch (ProblemException e) {
            throw of(e.problem());
        }
    }

    /** The code that the same failure has over HTTP. */
    public ErrorCode code() {
        return problem.code();
    }

    /** What became of the write, over all its attempts. Null if the failure is not that of a write. */
    public @Nullable Outcome outcome() {
        return problem.outcome();
    }

    /** The whole problem document, with any further fields. */
    public Problem problem() {
        return problem;
    }

    /** A numeric field of the problem, or -1 if the broker left it out. */
    final long number(String field) {
        return problem.fields().get(field) instanceof Number number ? number.longValue() : -1;
    }
}
