package dev.ordo.ops.recipe;

import dev.ordo.client.Entry;
import dev.ordo.client.StateMachine;
import java.util.List;

/** A balance whose commands do not commute, so that its amount tells the order in which they were applied. */
final class Balance implements StateMachine<Long> {
    static final long OPENING = 1000;
    static final List<String> COMMANDS = List.of("add 100", "double", "subtract 50");

    private long amount;

    Balance(long amount) {
        this.amount = amount;
    }

    @Override
    public Long apply(Entry command) {
        amount = switch (String.valueOf(command.valueAsString())) {
            case "add 100" -> amount + 100;
            case "double" -> amount * 2;
            case "subtract 50" -> amount - 50;
            default -> amount; // Every replica ignores it alike.
        };
        return amount;
    }

    long amount() {
        return amount;
    }
}
