package dev.ordo.broker.http.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.http.FakeCore;
import dev.ordo.broker.http.FrontEndFixture;
import dev.ordo.broker.http.Wire;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Message;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemberPollTest extends FrontEndFixture {
    @Test
    void aPollStopsTryingToJoinOnceItsClientHasGone() throws IOException {
        core.always(Message.Coordinate.class::isInstance, FakeCore.refuse(ErrorCode.UNAVAILABLE));
        String body = "{\"member\": \"ann\"}";
        Wire client = connect()
                .head("POST /v1/topics/log/groups/g/poll", "Content-Length: " + body.length())
                .send(body);
        eventually(() -> assertThat(calls()).hasSizeGreaterThan(1));

        client.close();

        eventually(() -> assertThat(calls()).last().isInstanceOf(GroupCall.Renew.class));
    }

    private List<GroupCall> calls() {
        return List.copyOf(core.received).stream()
                .map(request -> ((Message.Coordinate) request).call())
                .toList();
    }
}
