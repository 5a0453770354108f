package dev.ordo.broker.stream;

import dev.ordo.broker.core.Logs;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import java.util.HashMap;
import java.util.Map;

/** Tells one client where a log is led, once for each change, when its requests take a detour through this broker. */
final class LeaderHints {
    /** Past this, all is forgotten, which costs only a repeated hint. */
    private static final int MAX_REMEMBERED = 8_192;

    private final Logs logs;
    private final Outflow outflow;
    private final Map<LogId, Integer> told = new HashMap<>();

    LeaderHints(Logs logs, Outflow outflow) {
        this.logs = logs;
        this.outflow = outflow;
    }

    void onUse(LogId log) {
        BrokerStatus leader = logs.remoteLeader(log);
        if (leader == null) {
            told.remove(log);
            return;
        }
        if (told.size() >= MAX_REMEMBERED) {
            told.clear();
        }
        Integer before = told.put(log, leader.id());
        if (before == null || before != leader.id()) {
            outflow.send(0, new Message.Leader(log, leader.id(), leader.url()));
        }
    }
}
