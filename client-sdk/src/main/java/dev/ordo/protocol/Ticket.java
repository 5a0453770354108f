package dev.ordo.protocol;

/**
 * Lets whoever has it read one topic for a short while, as the {@code ticket} parameter of a URL.
 *
 * @param expiresAt epoch milliseconds
 */
public record Ticket(String ticket, long expiresAt) {
    @Override
    public String toString() {
        return "Ticket[expiresAt=" + expiresAt + "]";
    }
}
