package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupStatus;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.json.JsonObject;
import java.util.List;

/** A member that polls any broker. It can also die in silence, and commit after it has left. */
final class HttpMember extends Member {
    private final String path;
    private final HttpApi api;
    private String cursor;
    /** A poll that failed may still reach the coordinator, and give shards away behind the member's back. */
    private boolean pollInDoubt;

    private Polled held;
    private long leaseLastsUntil;

    HttpMember(Seat seat, HttpApi api, List<Log> logs) {
        super(seat, logs);
        path = logs.get(0).topicPath() + "/groups/" + GROUP;
        this.api = api;
    }

    @Override
    Committer poll(Positions positions) throws InterruptedException {
        endHold();
        JsonObject request = body().put("wait", "300ms").put("limit", 5_000).put("lease", LEASE.toMillis() + "ms");
        JsonObject page;
        try {
            page = api.post(path + "/poll", cursor == null ? request : request.put("cursor", cursor));
        } catch (ProblemException e) {
            pollInDoubt = true;
            boolean lost = e.problem().code() == ErrorCode.LEASE_LOST;
            if (lost || (cursor != null && random.nextInt(4) == 0)) {
                forget();
            }
            // A broker that stalls in a poll can cost the member its lease.
            throw lost ? new ProblemException(selfMade(e.getMessage())) : e;
        }
        positions.addRecords(page);
        cursor = page.getString("cursor");
        JsonObject commit = body().put("cursor", cursor);
        return () -> api.post(path + "/commit", commit);
    }

    @Override
    void received(Polled page, long start) {
        held = pollInDoubt ? null : page;
        leaseLastsUntil = start + LEASE.toMillis() * 1_000;
    }

    @Override
    GroupStatus status() throws InterruptedException {
        return Json.readResponse(api.get(path).toBuffer().getBytes(), GroupStatus.class);
    }

    @Override
    void quit(Polled page) throws InterruptedException {
        endHold();
        JsonObject leave = body();
        forget();
        if (random.nextInt(3) > 0) {
            long start = history.now();
            api.post(path + "/leave", leave);
            logs.forEach(log -> history.add(new Operation.Leave(name, log, start, history.now(), page.session())));
            commit(page);
        }
    }

    private void endHold() {
        if (held != null) {
            long until = Math.min(history.now(), leaseLastsUntil);
            if (until > held.polled()) {
                held.certain()
                        .forEach(log -> history.add(new Operation.Hold(name, log, held.polled(), until, session())));
            }
            held = null;
        }
    }

    private void forget() {
        endSession();
        cursor = null;
        pollInDoubt = false;
    }

    private JsonObject body() {
        return JsonObject.of("member", "worker-" + session());
    }
}
