package dev.ordo.client;

import dev.ordo.client.transport.Deadline;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import org.jspecify.annotations.Nullable;

/** Raises or lifts a fence. Carried out twice, it would shut out whoever had taken over in between. */
final class FenceWrite extends Write<Message.Epoch> {
    private final boolean lift;
    private final @Nullable Long ifEpoch;

    FenceWrite(boolean lift, @Nullable Long ifEpoch, Deadline deadline) {
        super(Message.Epoch.class, deadline);
        this.lift = lift;
        this.ifEpoch = ifEpoch;
        seal();
    }

    @Override
    Message.LogRequest stamp(LogId log, long producerId, int sequence) {
        return new Message.Fence(log, producerId, sequence, lift, ifEpoch);
    }

    @Override
    int sequences() {
        return 1;
    }

    @Override
    boolean isIndependent() {
        return true;
    }
}
