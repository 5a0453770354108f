package dev.ordo.broker.metadata;

import static java.util.Objects.requireNonNull;

import dev.ordo.protocol.LogId;
import dev.ordo.raft.Aim;
import dev.ordo.raft.Lineup;
import dev.ordo.raft.ReplicaId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's brokers and topics, as of one entry of the metadata group. Its fields change only inside {@link #edited},
 * before anybody else can see them.
 */
public final class Metadata {
    static final int FEWEST_FOR_A_FAULT = 3;

    /** Before the cluster has formed. */
    static final Metadata NONE = founding(List.of());

    /** The stored form. */
    record Contents(
            List<Member> members,
            Shard voters,
            List<Integer> decommissioned,
            List<Topic> topics,
            Rebalancing rebalancing,

            TokenTable tokens,
            int nextReplicaNumber) {}

    private final SortedMap<Integer, Member> members = new TreeMap<>();
    private final SortedSet<Integer> decommissioned;
    /** Names that differ only by case are one name here, so only one of them can be in use. */
    private final SortedMap<String, Topic> topicsByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private final Map<UUID, Topic> topicsById = new HashMap<>();
    private Shard voters;
    private Rebalancing rebalancing;
    private TokenTable tokens;
    private int nextReplicaNumber;

    Metadata(Contents contents) {
        contents.members().forEach(this::put);
        contents.topics().forEach(this::put);
        decommissioned = new TreeSet<>(contents.decommissioned());
        voters = contents.voters();
        rebalancing = contents.rebalancing();
        tokens = contents.tokens();
        nextReplicaNumber = contents.nextReplicaNumber();
    }

    /** The same on every founder, whatever its settings: the first three vote. Their replicas are numbered from 1. */
    static Metadata founding(Collection<Member> founders) {
        Shard voters = Shard.foundedOn(founders.stream()
                .map(Member::replica)
                .sorted(Comparator.comparingInt(ReplicaId::broker))
                .limit(FEWEST_FOR_A_FAULT)
                .toList());
        return new Metadata(new Contents(
                List.copyOf(founders),
                voters,
                List.of(),
                List.of(),
                Rebalancing.AT_FIRST,
                TokenTable.EMPTY,
                founders.size() + 1));
    }

    Contents contents() {
        return new Contents(
                members(), voters, List.copyOf(decommissioned), topics(), rebalancing, tokens, nextReplicaNumber);
    }

    public List<Member> members() {
        return List.copyOf(members.values());
    }

    public @Nullable Member member(int id) {
        return members.get(id);
    }

    /** The members that may be given replicas. */
    List<Member> hosts() {
        return members.values().stream().filter(Member::takesReplicas).toList();
    }

    /** The ids of former members. They vote in no group, and are never used again. */
    public Set<Integer> decommissioned() {
        return Collections.unmodifiableSet(decommissioned);
    }

    /** In the order of their names, with those that are being deleted. */
    public List<Topic> topics() {
        return List.copyOf(topicsByName.values());
    }

    public @Nullable Topic topic(UUID id) {
        return topicsById.get(id);
    }

    /** The topic that keeps this name from being used: it may differ by case, or be on its way out. */
    public @Nullable Topic holderOf(String name) {
        return topicsByName.get(name);
    }

    /** The topic of exactly this name, unless it is being deleted. */
    public @Nullable Topic live(String name) {
        Topic topic = holderOf(name);
        return topic != null && topic.name().equals(name) && !topic.deleting() ? topic : null;
    }

    /** Every Raft group: the metadata's own, and then those of each topic. */
    public List<PlacedGroup> groups() {
        List<PlacedGroup> groups = new ArrayList<>(List.of(new PlacedGroup(PlacedGroup.METADATA, null, voters)));
        for (Topic topic : topicsByName.values()) {
            topic.raftGroups()
                    .forEach((index, shard) -> groups.add(new PlacedGroup(new LogId(topic.id(), index), topic, shard)));
        }
        return groups;
    }

    public @Nullable Shard placementOf(LogId log) {
        if (log.equals(PlacedGroup.METADATA)) {
            return voters;
        }
        Topic topic = topic(log.topicId());
        return topic == null ? null : topic.raftGroup(log.shard());
    }

    public Rebalancing rebalancing() {
        return rebalancing;
    }

    public TokenTable tokens() {
        return tokens;
    }

    /**
     * Every lower number has been given out by a committed entry. So a replica with a lower one that is in no topic was
     * deleted by a committed entry too, whereas one with this or a higher one is merely newer than this metadata.
     *
     * <p>Whatever bears on where replicas may go uses a number up. An entry that was worked out from the metadata names the
     * next number, and so is void if its grounds have changed.
     */
    public int nextReplicaNumber() {
        return nextReplicaNumber;
    }

    /** The replicas of the metadata that vote. */
    public Shard voters() {
        return voters;
    }

    /** Who should hold the metadata. Every broker does, and those that do not vote are learners. */
    public Lineup lineup() {
        List<ReplicaId> learners = members.values().stream()
                .map(Member::replica)
                .filter(replica -> !voters.wanted().contains(replica))
                .toList();
        return new Lineup(voters.wanted(), learners);
    }

    /** Where a group's leader should bring it. */
    public Aim aimOf(PlacedGroup group) {
        return group.topic() == null ? Aim.at(lineup()) : group.shard().aim();
    }

    /** Whether so many of a shard's replicas went with their brokers' disks that it can never have a leader again. */
    public boolean isLost(Shard shard) {
        return hasLostMajority(shard.replicas()) && hasLostMajority(shard.wanted());
    }

    /** Whether it is lost, or may be: in a move, that depends on which lineup its own log had got to. */
    public boolean mayBeLost(Shard shard) {
        Shard.Move move = shard.move();
        return hasLostMajority(shard.replicas())
                || (move != null
                        && move.target().size() < FEWEST_FOR_A_FAULT
                        && !move.abandoned().stream().allMatch(this::exists));
    }

    /** False once its broker has lost the directory that held it. */
    public boolean exists(ReplicaId replica) {
        Member member = members.get(replica.broker());
        return member != null && member.incarnation() == replica.incarnation();
    }

    /** The topics that have a new id, each group on one new replica, for a new cluster of one broker. */
    public Metadata recoveredOn(Metadata founding, Map<UUID, UUID> newTopicIds) {
        Member only = founding.members().get(0);
        return founding.edited(next -> {
            next.tokens = tokens;
            for (Topic topic : topics()) {
                UUID id = newTopicIds.get(topic.id());
                if (id != null) {
                    next.put(topic.withId(id)
                            .withSettings(topic.settings().withReplicas(1))
                            .withEachMoved((index, old) -> Shard.foundedOn(List.of(next.newReplicaOn(only)))));
                }
            }
        });
    }

    /**
     * Adds a broker, which learns the metadata. Its incarnation is drawn from the replica numbers, and doubles as that of its
     * metadata replica: the broker must open that one before it can read any metadata.
     */
    Metadata join(int brokerId, UUID directoryId) {
        return edited(next -> next.put(Member.founding(next.newIncarnationOf(brokerId), directoryId)));
    }

    /** Gives a broker a new, empty directory, as in {@link #join}, and new replicas in the place of all that it had. */
    Metadata reincarnate(Member old, UUID directoryId) {
        return edited(next -> {
            Member reborn = new Member(next.newIncarnationOf(old.id()), directoryId, old.profile(), old.state());
            Supplier<ReplicaId> newReplica = () -> next.newReplicaOn(reborn);
            next.put(reborn);
            next.voters = voters.replacing(old.id(), reborn::replica, 1);
            for (Topic topic : topics()) {
                next.put(topic.withEachMoved(
                        (index, shard) -> shard.replacing(old.id(), newReplica, FEWEST_FOR_A_FAULT)));
            }
        });
    }

    Metadata with(Member member) {
        return edited(next -> {
            next.put(member);
            next.nextReplicaNumber++;
        });
    }

    Metadata without(Member member) {
        return edited(next -> {
            next.members.remove(member.id());
            next.decommissioned.add(member.id());
            next.nextReplicaNumber++;
        });
    }

    Metadata with(Rebalancing changed) {
        return edited(next -> {
            next.rebalancing = changed;
            next.nextReplicaNumber++;
        });
    }

    Metadata askedToRebalance() {
        return with(rebalancing.withAsked(true));
    }

    Metadata with(TokenTable changed) {
        return edited(next -> next.tokens = changed);
    }

    Metadata with(Topic topic, int numbersUsed) {
        return edited(next -> {
            next.put(topic);
            next.nextReplicaNumber += numbersUsed;
        });
    }

    Metadata without(Topic topic) {
        return edited(next -> {
            next.topicsById.remove(topic.id());
            next.topicsByName.remove(topic.name());
        });
    }

    /** A broker that holds a replica of the group goes on with that one. Any other gets a new one. */
    Metadata relocate(List<Relocation> relocations) {
        return edited(next -> {
            next.nextReplicaNumber++;
            for (Relocation relocation : relocations) {
                LogId log = relocation.log();
                Shard shard = next.placementOf(log);
                if (shard != null && shard.revision() == relocation.revision()) {
                    List<ReplicaId> target = new ArrayList<>();
                    relocation.brokers().forEach(broker -> target.add(next.replicaOn(broker, log, shard)));
                    next.put(log, shard.toward(List.copyOf(target)));
                }
            }
        });
    }

    Metadata with(LogId log, Shard shard) {
        return edited(next -> next.put(log, shard));
    }

    private boolean hasLostMajority(List<ReplicaId> lineup) {
        return lineup.stream().filter(this::exists).count() <= lineup.size() / 2;
    }

    private Metadata edited(Consumer<Metadata> edit) {
        Metadata next = new Metadata(contents());
        edit.accept(next);
        return next;
    }

    private ReplicaId replicaOn(int broker, LogId log, Shard shard) {
        Member member = requireNonNull(member(broker));
        if (log.equals(PlacedGroup.METADATA)) {
            return member.replica();
        }
        return shard.holders().stream()
                .filter(holder -> holder.broker() == broker && exists(holder))
                .findFirst()
                .orElseGet(() -> newReplicaOn(member));
    }

    private ReplicaId newReplicaOn(Member member) {
        return new ReplicaId(member.id(), member.incarnation(), nextReplicaNumber++);
    }

    private ReplicaId newIncarnationOf(int broker) {
        int number = nextReplicaNumber++;
        return new ReplicaId(broker, number, number);
    }

    private void put(Member member) {
        members.put(member.id(), member);
    }

    private void put(Topic topic) {
        topicsById.put(topic.id(), topic);
        topicsByName.put(topic.name(), topic);
    }

    private void put(LogId log, Shard placed) {
        if (log.equals(PlacedGroup.METADATA)) {
            voters = placed;
        } else {
            put(requireNonNull(topic(log.topicId()))
                    .withEachMoved((index, shard) -> index == log.shard() ? placed : shard));
        }
    }
}
