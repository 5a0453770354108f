package dev.ordo.raft;

import dev.ordo.raft.peer.Payload;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.Service;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Both ends of "how complete is your replica?". */
final class Standings {
    private static final int TIMEOUT_MILLIS = 500;

    private final int brokerId;
    private final PeerNetwork network;
    private final OpenGroups groups;

    Standings(int brokerId, PeerNetwork network, OpenGroups groups) {
        this.brokerId = brokerId;
        this.network = network;
        this.groups = groups;
    }

    CompletableFuture<Map<ReplicaId, Standing>> of(List<ReplicaId> replicas) {
        Map<ReplicaId, Standing> answered = new ConcurrentHashMap<>();
        CompletableFuture<?>[] answers = replicas.stream()
                .map(replica ->
                        ask(replica).thenAccept(answer -> answer.ifPresent(found -> answered.put(replica, found))))
                .toArray(CompletableFuture[]::new);
        return CompletableFuture.allOf(answers).thenApply(all -> answered);
    }

    private CompletableFuture<Optional<Standing>> ask(ReplicaId replica) {
        Payload request = out -> out.writeByte(RangeCopies.STANDING_REQUEST).writeInt(replica.number());
        return replica.broker() == brokerId
                ? here(replica.number())
                : network.ask(replica.broker(), Service.COPY, request, TIMEOUT_MILLIS)
                        .thenApply(Standing::readFrom)
                        .exceptionally(unanswered -> Optional.empty());
    }

    void serve(ByteBuf request, Consumer<Payload> reply) {
        here(request.readInt())
                .thenAccept(found -> reply.accept(out -> found.ifPresent(standing -> standing.writeTo(out))));
    }

    private CompletableFuture<Optional<Standing>> here(int replicaNumber) {
        Optional<RaftGroup<?>> group = Optional.ofNullable(groups.withNumber(replicaNumber));
        return CompletableFuture.supplyAsync(() -> group.map(Standing::of), Workers.POOL)
                .exceptionally(closed -> Optional.empty());
    }
}
