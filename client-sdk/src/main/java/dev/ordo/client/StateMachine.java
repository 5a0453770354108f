package dev.ordo.client;

/**
 * State that changes only by the commands of a log. Every {@link Replica} of it goes through the same states, as long as
 * {@link #apply} depends on nothing but the state and the command: for the time, take {@link Entry#timestamp}.
 *
 * @param <R> what a command's submitter gets back
 */
@FunctionalInterface
public interface StateMachine<R> {
    /**
     * Carries out a command. To refuse one, or one that makes no sense, return a result that says so. Throwing stops the
     * replica: it cannot know that the others throw too, and would differ from them if it went on.
     */
    R apply(Entry command);
}
