package dev.ordo.ops.recipe;

import dev.ordo.client.Condition;
import dev.ordo.client.ConditionFailed;
import dev.ordo.client.Entry;
import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import java.util.List;
import java.util.function.Consumer;

/** Tellers who know nothing of each other try to withdraw more than an account holds, and it never overdraws. */
final class Ledger implements Recipe {
    private static final long DEPOSIT = 1000;
    private static final long WITHDRAWAL = 150;
    private static final int TELLERS = 3;

    /** One teller's view of the account. Each record is an amount, which is negative for a withdrawal. */
    static final class Account implements AutoCloseable {
        private final Topic topic;
        private final Reader reader;
        private long balance;

        Account(Topic topic) {
            this.topic = topic;
            reader = topic.read(From.offset(0));
        }

        long balance() {
            for (Entry entry : reader.untilTail()) {
                balance += Long.parseLong(String.valueOf(entry.valueAsString()));
            }
            return balance;
        }

        /** Returns false if the money is not there. */
        boolean withdraw(long amount) {
            while (balance() >= amount) {
                try {
                    topic.append(List.of(Event.of("-" + amount)), Condition.nextOffset(reader.nextOffset()));
                    return true;
                } catch (ConditionFailed stale) {
                    // Another teller wrote first, and nothing of ours was written: read that, and decide again.
                }
            }
            return false;
        }

        @Override
        public void close() {
            reader.close();
        }
    }

    @Override
    public void run(Topic topic, Consumer<String> say) {
        topic.append(List.of(Event.of("+" + DEPOSIT)), Condition.nextOffset(0));
        say.accept("the account opens with " + DEPOSIT);
        List<Long> balances = Recipe.atOnce(TELLERS, teller -> {
            try (Account account = new Account(topic)) {
                while (account.withdraw(WITHDRAWAL)) {
                    say.accept("teller %d pays out %d".formatted(teller, WITHDRAWAL));
                }
                return account.balance();
            }
        });
        say.accept("the tellers refuse to pay out more, and see " + balances);
    }
}
