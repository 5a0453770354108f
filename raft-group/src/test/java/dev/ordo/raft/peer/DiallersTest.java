package dev.ordo.raft.peer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.raft.peer.Connection.Dialled.Found;
import dev.ordo.raft.peer.Connection.Dialled.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DiallersTest {
    private record Link(Address address, CompletableFuture<Outcome> ended) {}

    private static final Address NAME = new Address("two", 7500);
    private static final Address NUMBER = new Address("127.0.0.2", 7500);
    private static final Outcome BROKER_TWO = new Outcome(Found.MEMBER, 2);

    private final List<Link> links = new ArrayList<>();
    private final List<Address> dropped = new ArrayList<>();
    private final Diallers diallers = new Diallers(
            (address, brokerId, service) -> {
                if (service == null) {
                    return CompletableFuture.completedFuture(BROKER_TWO);
                }
                Link link = new Link(address, new CompletableFuture<>());
                links.add(link);
                return link.ended();
            },
            dropped::add);

    @Test
    void ofTwoAddressesOfOneBrokerTheSecondIsUsedOnlyOnceTheFirstIsGone() {
        diallers.tick(Set.of(NAME));
        diallers.tick(Set.of(NAME, NUMBER));
        diallers.tick(Set.of(NUMBER));
        assertThat(links)
                .hasSize(Service.values().length)
                .allMatch(link -> link.address().equals(NAME));
        assertThat(dropped).isEmpty();

        links.forEach(link -> link.ended().complete(BROKER_TWO));
        links.clear();
        diallers.tick(Set.of(NUMBER));

        assertThat(links)
                .hasSize(Service.values().length)
                .allMatch(link -> link.address().equals(NUMBER));
        assertThat(dropped).containsExactly(NAME);
    }

    @Test
    void onlyTheConnectionThatClosedIsDialledAgain() {
        diallers.tick(Set.of(NAME));
        links.get(0).ended().complete(BROKER_TWO);

        diallers.tick(Set.of(NAME));

        assertThat(links).hasSize(Service.values().length + 1);
    }
}
