package dev.ordo.storage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RecentBytesTest {
    private final RecentBytes recent = new RecentBytes(2 * (1000 + RecentBytes.ITEM_OVERHEAD));

    @Test
    void theOldestGoesFirst() {
        long a = recent.keep("a", 1000);
        long b = recent.keep("b", 1000);
        long c = recent.keep("c", 1000);
        assertThat(recent.find(a)).isNull();
        assertThat(recent.find(b)).isEqualTo("b");
        assertThat(recent.find(c)).isEqualTo("c");
    }

    @Test
    void anItemBeyondTheBudgetEvictsNothing() {
        long small = recent.keep("small", 1);
        assertThat(recent.find(recent.keep("huge", 1 << 20))).isNull();
        assertThat(recent.find(small)).isEqualTo("small");
    }

    @Test
    void emptyItemsCountAndAnOldTicketNeverFindsANewItem() {
        long first = recent.keep("first", 0);
        for (int i = 0; i < 100; i++) {
            recent.keep("later", 0);
            assertThat(recent.find(first)).isNotEqualTo("later");
        }
        assertThat(recent.find(first)).isNull();
        assertThat(recent.usedBytes()).isBetween(2000L, 2L * (1000 + RecentBytes.ITEM_OVERHEAD));
    }
}
