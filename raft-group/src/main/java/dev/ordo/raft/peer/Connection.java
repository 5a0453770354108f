package dev.ordo.raft.peer;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.vertx.core.net.NetSocket;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection between two brokers, from the greetings on. The caller's greeting has the service for its frame id, and
 * the answer's id says whether that will be served. A <em>probe</em> asks for no service, and ends with the answer.
 */
@SuppressWarnings("EnumOrdinal") // The order of the services is part of the protocol.
abstract class Connection implements Wire.Receiver {
    /** What all of a broker's connections have in common. */
    record Shared(
            Doorkeeper doorkeeper,
            Links links,
            PeerTraffic traffic,
            @Nullable PeerTls tls) {}

    private static final int PROBE = -1;
    private static final int REFUSED = 0;
    private static final int SERVED = 1;
    /** In the place of a greeting, a line of text from the {@link Gate}. */
    static final int NOTICE = 2;

    final Wire wire;
    final Doorkeeper doorkeeper;
    final @Nullable PeerTls tls;
    private final Links links;
    private Links.@Nullable Slot slot;
    private Links.@Nullable Link link;

    private Connection(NetSocket socket, Shared shared) {
        wire = new Wire(socket, shared.traffic());
        doorkeeper = shared.doorkeeper();
        links = shared.links();
        tls = shared.tls();
    }

    final void admit(Service service, Greeting peer, @Nullable Calls calls) {
        slot = new Links.Slot(peer.brokerId(), service, calls != null);
        link = new Links.Link(wire, peer, calls);
        links.opened(slot, link);
    }

    @Override
    public void tick() {
        if (link != null && !doorkeeper.stillAdmits(link.peer())) {
            wire.abort();
        }
    }

    @Override
    public void closed() {
        if (slot != null && link != null) {
            links.closed(slot, link);
        }
    }

    /** The calling end. */
    static final class Dialled extends Connection {
        /** What a connection found at its address. */
        enum Found {
            /** A member that takes this broker for one, and has been told its address. */
            MEMBER,
            THIS_BROKER,
            /** Nothing, or a broker that may be let in at any moment. */
            NOTHING_YET,
            /** What only an operator or a name server will change. */
            OBSTACLE
        }

        /** @param brokerId of a member; otherwise 0 */
        record Outcome(Found found, int brokerId) {
            static Outcome of(Found found) {
                return new Outcome(found, 0);
            }
        }

        private static final int MAX_NOTICE_BYTES = 400;

        private final Address address;
        private final @Nullable Service service;
        private final Greeting own;
        private final CompletableFuture<Outcome> ended = new CompletableFuture<>();
        private Outcome outcome = Outcome.of(Found.NOTHING_YET);
        private boolean answered;
        private @Nullable Calls calls;

        /** @param service null for a probe */
        Dialled(NetSocket socket, Shared shared, Address address, @Nullable Service service) {
            super(socket, shared);
            this.address = address;
            this.service = service;
            own = doorkeeper.greeting();
        }

        /** The future completes when the connection has closed. */
        CompletableFuture<Outcome> open() {
            wire.open(this);
            Runnable greet = () -> wire.send(service == null ? PROBE : service.ordinal(), Payload.of(own.encode()));
            Gate.calling(wire, tls, greet, this::barred);
            return ended;
        }

        @Override
        public void received(int id, ByteBuf body) {
            if (calls != null) {
                calls.replied(id, body);
                return;
            }
            if (id == NOTICE) {
                int length = Math.min(body.readableBytes(), MAX_NOTICE_BYTES);
                barred(body.toString(body.readerIndex(), length, US_ASCII).replaceAll("\\P{Print}", "?"));
            } else {
                hear(doorkeeper.readAnswer(address, ByteBufUtil.getBytes(body)), id == SERVED);
            }
            if (calls == null) {
                wire.abort();
            }
        }

        private void hear(@Nullable Greeting answer, boolean served) {
            if (answer == null) {
                outcome = Outcome.of(Found.OBSTACLE);
                return;
            }
            answered = true;
            if (doorkeeper.admitsAnswer(address, answer) && own.address() != null) {
                outcome = new Outcome(Found.MEMBER, answer.brokerId());
                if (served && service != null) {
                    calls = new Calls(wire, answer.brokerId());
                    admit(service, answer, calls);
                }
            } else if (own.isSameProcess(answer)) {
                outcome = Outcome.of(Found.THIS_BROKER);
            }
        }

        private void barred(String reason) {
            outcome = Outcome.of(Found.OBSTACLE);
            doorkeeper.barred(address, reason);
        }

        @Override
        public void tick() {
            super.tick();
            if (calls != null) {
                calls.expire();
            }
        }

        @Override
        public void closed() {
            super.closed();
            if (calls != null) {
                calls.close();
            }
            if (!answered) {
                doorkeeper.unreachable(address);
            }
            ended.complete(outcome);
        }
    }

    /** The answering end. */
    static final class Accepted extends Connection {
        private final String host;
        private final Function<Service, Handler> handlers;
        private boolean greeted;
        private @Nullable Handler handler;

        Accepted(NetSocket socket, Shared shared, Function<Service, Handler> handlers) {
            super(socket, shared);
            host = socket.remoteAddress().hostAddress();
            this.handlers = handlers;
        }

        void open() {
            wire.open(this);
            Gate.answering(wire, tls, reason -> doorkeeper.turnedAway(host, reason));
        }

        @Override
        public void received(int id, ByteBuf body) {
            if (!greeted) {
                greeted = true;
                greet(id, doorkeeper.readCall(host, ByteBufUtil.getBytes(body)));
            } else if (handler != null && body.isReadable()) {
                handler.handle(body, reply -> wire.send(id, reply));
            }
        }

        private void greet(int id, @Nullable Greeting caller) {
            Greeting answer = caller == null ? doorkeeper.greeting() : doorkeeper.answer(host, caller);
            // A later release may ask for a service that this one lacks.
            if (caller != null && answer.isWelcome() && id >= 0 && id < Service.values().length) {
                Service service = Service.values()[id];
                handler = handlers.apply(service);
                wire.send(SERVED, Payload.of(answer.encode()));
                admit(service, caller, null);
            } else {
                wire.send(REFUSED, Payload.of(answer.encode()));
                wire.close();
            }
        }
    }
}
