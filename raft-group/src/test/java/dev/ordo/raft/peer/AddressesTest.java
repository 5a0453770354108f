package dev.ordo.raft.peer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.raft.TestHost;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AddressesTest extends Hosts {
    @Test
    void brokersThatMoveAreFoundThoughEveryListHasTheirOldAddresses() {
        List<TestHost> founders = form();
        stop(founders.get(1));
        stop(founders.get(2));

        awaitConnected(founders.get(0), start("b", 2, 3), start("c", 3, 4));

        // Now no listed address has a broker, and only what they remember can bring these two together.
        stopAll();
        TestHost second = start("b", 2, 3);
        awaitConnected(second, start("c", 3, 4));
        assertThat(second.network.addressOf(3)).contains(addresses.get(4));
    }

    @Test
    @Tag("long")
    void allAddressesChangeAtOnceGivenOneOfTheNew() {
        form();
        stopAll();

        List<Address> one = addresses.subList(3, 4);

        awaitConnected(start("a", 1, 3, one), start("b", 2, 4, one), start("c", 3, 5, one));
    }

    @Test
    @Tag("long")
    void brokersTradeAddresses() {
        form();
        stopAll();

        awaitConnected(start("a", 1, 2), start("b", 2, 0), start("c", 3, 1));
    }

    @Test
    @Tag("long")
    void aBrokerIsDialledAtTheAddressThatItAdvertises() {
        TestHost first = start("a", 1, 0, peers.subList(0, 1));
        Address named = new Address("localhost", addresses.get(1).port());
        TestHost second = start("b", 2, new PeerPort(addresses.get(1), named, "test", null), peers.subList(0, 1));

        takeIn(first, second, 5);

        awaitConnected(first, second);
        assertThat(first.network.addressOf(2)).contains(named);
    }

    @Test
    @Tag("long")
    void aNameIsResolvedAgainUntilItLeadsToItsBroker() throws IOException {
        int port = addresses.get(0).port();
        List<Address> named = List.of(new Address("first.ordo.test", port));
        try (NameServer names = new NameServer()) {
            TestHost first = start("a", 1, 0, List.of());
            TestHost second = keep(new TestHost(
                    data.resolve("b"),
                    2,
                    new PeerPort(addresses.get(1), null, "test", null),
                    named,
                    PeerNetwork.resolverOptions()
                            .setServers(List.of(names.address()))
                            .setSearchDomains(List.of())));
            await().until(() -> names.questions.get() > 2);
            names.answer = InetAddress.getByName("127.0.0.2");
            int asked = names.questions.get();
            await().until(() -> names.questions.get() > asked + 2);
            assertThat(first.network.applicants()).isEmpty();

            names.answer = InetAddress.getLoopbackAddress();

            takeIn(first, second, 5);
            awaitConnected(first, second);
        }
    }
}
