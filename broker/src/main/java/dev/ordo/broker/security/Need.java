package dev.ordo.broker.security;

import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Message;

/** What a request asks of its caller's token. */
public enum Need {
    /** Not even a token. */
    NOTHING,
    /** Any valid token. The answer must leave out the topics that it does not {@linkplain Caller#sees see}. */
    TOKEN,
    /** Any right on the topic. */
    DESCRIBE,
    MONITOR,
    READ,
    WRITE,
    ADMIN,
    /** The admin right with an empty prefix. */
    CLUSTER_ADMIN;

    public boolean isAboutATopic() {
        return this != NOTHING && this != TOKEN && this != CLUSTER_ADMIN;
    }

    /** A kind of request that is not listed here is for admins. */
    static Need of(Message.LogRequest request) {
        if (request instanceof Message.Append
                || request instanceof Message.Register
                || request instanceof Message.Fence) {
            return WRITE;
        }
        if (request instanceof Message.Fetch || request instanceof Message.Locate) {
            return READ;
        }
        if (request instanceof Message.Coordinate coordinate) {
            return of(coordinate.call());
        }
        return request instanceof Message.Tail ? DESCRIBE : ADMIN;
    }

    private static Need of(GroupCall call) {
        if (call instanceof GroupCall.Sync
                || call instanceof GroupCall.Renew
                || call instanceof GroupCall.Commit
                || call instanceof GroupCall.Leave) {
            return READ;
        }
        return call instanceof GroupCall.Inspect ? MONITOR : ADMIN;
    }
}
