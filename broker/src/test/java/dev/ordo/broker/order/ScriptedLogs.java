package dev.ordo.broker.order;

import dev.ordo.broker.core.Logs;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.LogId;

/** Logs that a lambda answers for. */
interface ScriptedLogs extends Logs {
    @Override
    default BrokerStatus remoteLeader(LogId log) {
        return null;
    }
}
