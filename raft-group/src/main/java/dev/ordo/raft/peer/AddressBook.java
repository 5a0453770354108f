package dev.ordo.raft.peer;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The addresses at which this broker looks for the others: those that it was given, those that members told of, and leads.
 *
 * <p>An address is only a hint, since the greeting says who is there. So members pass addresses on without a quorum, which
 * they could not have before they have found each other.
 */
final class AddressBook {
    private static final long LEAD_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int MAX_LEADS = 256;

    private final int ownId;
    private final List<Address> given;
    private final PeersFile file;
    private final Map<Address, Long> leadsSinceNanos = new HashMap<>();

    AddressBook(int ownId, List<Address> given, PeersFile file) {
        this.ownId = ownId;
        this.given = given;
        this.file = file;
    }

    /** Of the other members, by id. */
    Map<Integer, Contact> contacts() {
        return file.latest().contacts();
    }

    synchronized Set<Address> addresses() {
        long now = System.nanoTime();
        leadsSinceNanos.values().removeIf(since -> now - since > LEAD_NANOS);
        Set<Address> all = new LinkedHashSet<>(given);
        contacts().values().forEach(contact -> all.add(contact.address()));
        all.addAll(leadsSinceNanos.keySet());
        return all;
    }

    /** Whether a broker with that id was given this address, or has been at it. */
    boolean expects(int brokerId, @Nullable Address address) {
        Contact known = contacts().get(brokerId);
        return address != null
                && (given.contains(address) || (known != null && known.address().equals(address)));
    }

    /** A member's own word, which holds whatever was heard before. */
    void toldBy(int brokerId, Contact contact) {
        file.change(content -> content.with(brokerId, contact));
    }

    /** Word at second hand, which holds only if it is of a later run. */
    void heardOf(int brokerId, Contact contact) {
        file.change(content -> {
            Contact known = content.contacts().get(brokerId);
            boolean news = brokerId != ownId && (known == null || contact.isLaterThan(known));
            return news ? content.with(brokerId, contact) : content;
        });
    }

    /** Has the address dialled for as long as this is repeated. For when one of the two brokers is no member yet. */
    synchronized void lead(Address address) {
        if (leadsSinceNanos.size() < MAX_LEADS || leadsSinceNanos.containsKey(address)) {
            leadsSinceNanos.put(address, System.nanoTime());
        }
    }
}
