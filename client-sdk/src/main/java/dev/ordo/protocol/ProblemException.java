package dev.ordo.protocol;

/** Carries a {@link Problem} to whoever answers the request. It is an expected event, so it has no stack trace. */
public final class ProblemException extends RuntimeException {
    private final Problem problem;

    public ProblemException(Problem problem) {
        super(problem.detail(), null, false, false);
        this.problem = problem;
    }

    public ProblemException(ErrorCode code, String detail) {
        this(Problem.of(code, detail));
    }

    /** An {@code invalid_request}. */
    public static ProblemException invalid(String detail) {
        return new ProblemException(ErrorCode.INVALID_REQUEST, detail);
    }

    /** A {@code too_large} that states its limit. */
    public static ProblemException tooLarge(String detail, long limit) {
        return new ProblemException(Problem.of(ErrorCode.TOO_LARGE, detail).with("limit", limit));
    }

    public Problem problem() {
        return problem;
    }
}
