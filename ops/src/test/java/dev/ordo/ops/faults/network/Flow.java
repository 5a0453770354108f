package dev.ordo.ops.faults.network;

/**
 * One direction of a connection. Brokers go by their ids.
 *
 * @param reply whether it runs back to the end that dialled
 */
public record Flow(int from, int to, boolean reply) {
    /** Stands for any client. */
    public static final int CLIENT = 0;

    public int dialler() {
        return reply ? to : from;
    }

    public int listener() {
        return reply ? from : to;
    }

    public boolean touches(int party) {
        return from == party || to == party;
    }

    public boolean isBetweenBrokers() {
        return from != to && !touches(CLIENT);
    }
}
