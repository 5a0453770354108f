package dev.ordo.broker.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.core.Logs;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.order.MergedReads;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The logs as clients know them. A global topic of several shards is one: appends go to the shard that they name, and
 * everything else means the whole topic, whichever shard it names.
 */
public final class TopicLogs implements Logs {
    private static final Message.Failed NOT_A_SHARD =
            Refusals.notWritten(ErrorCode.SHARD_NOT_FOUND, "shards are numbered from 0");

    private final MetadataGroup metadata;
    private final Logs groups;
    private final MergedReads merged;

    /** With {@code groups}, each Raft group is a log of its own. */
    public TopicLogs(MetadataGroup metadata, Logs groups) {
        this.metadata = metadata;
        this.groups = groups;
        merged = new MergedReads(groups);
    }

    @Override
    public CompletableFuture<Message.Reply> send(Message.LogRequest request) {
        LogId log = request.log();
        if (log.shard() == LogId.SEQUENCER) {
            return completedFuture(NOT_A_SHARD);
        }
        Topic topic = metadata.known().topic(log.topicId());
        if (topic == null) {
            // Not passed on: the topic may be known a moment later, and one shard would then pass for all of it.
            return Router.explainUnknown(log.topicId(), metadata);
        }
        if (topic.sequencer() == null
                || log.shard() < 0
                || log.shard() >= topic.shards().size()) {
            return groups.send(request);
        }
        LogId sequencer = LogId.sequencerOf(topic.id());
        if (request instanceof Message.Fetch fetch) {
            return merged.fetch(fetch);
        }
        if (request instanceof Message.Locate locate) {
            return groups.send(new Message.Locate(sequencer, locate.timestamp()));
        }
        if (request instanceof Message.Trim trim) {
            return groups.send(new Message.Trim(sequencer, trim.before()));
        }
        return groups.send(request instanceof Message.Tail ? new Message.Tail(sequencer) : request);
    }

    @Override
    public @Nullable BrokerStatus remoteLeader(LogId log) {
        return groups.remoteLeader(log);
    }
}
