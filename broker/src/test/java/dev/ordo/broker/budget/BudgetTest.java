package dev.ordo.broker.budget;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BudgetTest {
    private final Budget budget = new Budget(10);

    @Test
    void waitersAreServedInTurnAsRoomAppears() {
        Budget.Lease holder = budget.take(10);
        CompletableFuture<Budget.Lease> impatient = budget.whenRoom(5);
        CompletableFuture<Budget.Lease> large = budget.whenRoom(50);
        CompletableFuture<Budget.Lease> small = budget.whenRoom(1);
        impatient.cancel(false);

        holder.resize(9);
        assertThat(large).isDone();
        assertThat(small).isNotDone();

        large.join().close();
        assertThat(small).isDone();
        assertThat(budget.used()).isEqualTo(10);
        assertThat(holder.tryAdd(1)).isFalse();
    }

    @Test
    void aClosedLeaseTakesNothingMore() {
        Budget.Lease lease = budget.take(3);
        lease.close();
        lease.resize(7);
        lease.close();
        assertThat(budget.used()).isZero();
    }
}
