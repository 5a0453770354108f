package dev.ordo.raft.peer;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.vertx.core.net.NetSocket;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection between two brokers, from the greetings on. The caller's greeting has the service for its frame id, and
 * the answer's id says whether that will be served.
 */
@SuppressWarnings("EnumOrdinal") // The order of the services is part of the protocol.
abstract class Connection implements Wire.Receiver {
    private static final int REFUSED = 0;
    private static final int SERVED = 1;

    final Wire wire;
    final Doorkeeper doorkeeper;
    private final Links links;
    private Links.@Nullable Slot slot;
    private Links.@Nullable Link link;

    private Connection(NetSocket socket, Doorkeeper doorkeeper, Links links) {
        wire = new Wire(socket);
        this.doorkeeper = doorkeeper;
        this.links = links;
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
        private final Address address;
        private final Service service;
        private final Runnable redial;
        private final Greeting own;
        private @Nullable Greeting answer;
        private @Nullable Calls calls;

        Dialled(
                NetSocket socket,
                Doorkeeper doorkeeper,
                Links links,
                Address address,
                Service service,
                Runnable redial) {
            super(socket, doorkeeper, links);
            this.address = address;
            this.service = service;
            this.redial = redial;
            own = doorkeeper.greeting();
        }

        void open() {
            wire.open(this);
            wire.send(service.ordinal(), Payload.of(own.encode()));
        }

        @Override
        public void received(int id, ByteBuf body) {
            if (calls != null) {
                calls.replied(id, body);
                return;
            }
            answer = Greeting.decode(ByteBufUtil.getBytes(body));
            if (doorkeeper.admitsAnswer(address, answer) && id == SERVED) {
                calls = new Calls(wire, answer.brokerId());
                admit(service, answer, calls);
            } else {
                wire.close();
            }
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
            if (answer == null) {
                doorkeeper.unreachable(address);
            }
            if (answer == null || !own.isSameProcess(answer)) {
                redial.run();
            }
        }
    }

    /** The answering end. */
    static final class Accepted extends Connection {
        private final Function<Service, @Nullable Handler> handlers;
        private @Nullable Handler handler;

        Accepted(NetSocket socket, Doorkeeper doorkeeper, Links links, Function<Service, @Nullable Handler> handlers) {
            super(socket, doorkeeper, links);
            this.handlers = handlers;
        }

        void open() {
            wire.open(this);
        }

        @Override
        public void received(int id, ByteBuf body) {
            if (handler == null) {
                greet(Service.values()[id], Greeting.decode(ByteBufUtil.getBytes(body)));
            } else if (body.isReadable()) {
                handler.handle(body, reply -> wire.send(id, reply));
            }
        }

        private void greet(Service service, Greeting caller) {
            Greeting answer = doorkeeper.answer(caller);
            handler = Doorkeeper.isWelcome(answer) ? handlers.apply(service) : null;
            wire.send(handler == null ? REFUSED : SERVED, Payload.of(answer.encode()));
            if (handler == null) {
                wire.close();
            } else {
                admit(service, caller, null);
            }
        }
    }
}
