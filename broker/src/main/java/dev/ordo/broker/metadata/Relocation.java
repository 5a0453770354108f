package dev.ordo.broker.metadata;

import dev.ordo.protocol.LogId;
import java.util.List;

/** Where a group should go from that revision of its placement. The first of the brokers should lead. */
public record Relocation(LogId log, int revision, List<Integer> brokers) {}
