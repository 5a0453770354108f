package dev.ordo.raft.peer;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A DNS server on loopback that gives one answer for every name, and says that it holds for an hour. */
final class NameServer implements AutoCloseable {
    private static final int HEADER_BYTES = 12;
    private static final int FOUND = 0x8180;
    private static final int NO_SUCH_NAME = 0x8183;
    private static final int NAME_OF_QUESTION = 0xC000 | HEADER_BYTES;
    private static final short TYPE_A = 1;
    private static final short CLASS_INTERNET = 1;

    final AtomicInteger questions = new AtomicInteger();
    volatile @Nullable InetAddress answer;
    private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());

    NameServer() throws IOException {
        new Thread(this::serve, "name-server").start();
    }

    String address() {
        return "127.0.0.1:" + socket.getLocalPort();
    }

    @Override
    public void close() {
        socket.close();
    }

    private void serve() {
        try {
            while (true) {
                DatagramPacket packet = new DatagramPacket(new byte[512], 512);
                socket.receive(packet);
                packet.setLength(turnIntoReply(ByteBuffer.wrap(packet.getData())));
                socket.send(packet);
                questions.incrementAndGet();
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private int turnIntoReply(ByteBuffer message) {
        message.position(HEADER_BYTES);
        for (int label; (label = message.get()) != 0; ) {
            message.position(message.position() + label);
        }
        boolean asksForIpv4 = message.getShort() == TYPE_A;
        message.getShort();
        InetAddress now = answer;
        message.putShort(2, (short) (now == null ? NO_SUCH_NAME : FOUND)).putInt(8, 0);
        if (now != null && asksForIpv4) {
            message.putShort(6, (short) 1).putShort((short) NAME_OF_QUESTION);
            message.putShort(TYPE_A).putShort(CLASS_INTERNET).putInt(3_600);
            message.putShort((short) 4).put(now.getAddress());
        }
        return message.position();
    }
}
