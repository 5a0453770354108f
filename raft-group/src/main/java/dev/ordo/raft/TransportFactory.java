package dev.ordo.raft;

import com.alipay.sofa.jraft.rpc.RaftRpcFactory;
import com.alipay.sofa.jraft.rpc.RpcClient;
import com.alipay.sofa.jraft.rpc.RpcServer;
import com.alipay.sofa.jraft.util.Endpoint;
import com.alipay.sofa.jraft.util.SPI;

/** Puts {@link Outbound} in the place of JRaft's own transport. Public for JRaft's service loader only. */
@SPI(priority = 1)
public final class TransportFactory implements RaftRpcFactory {
    @Override
    public RpcClient createRpcClient(ConfigHelper<RpcClient> unused) {
        return new Outbound();
    }

    @Override
    public RpcServer createRpcServer(Endpoint endpoint, ConfigHelper<RpcServer> unused) {
        throw new UnsupportedOperationException("Inbound hands requests to the nodes itself");
    }

    @Override
    public void registerProtobufSerializer(String className, Object... arguments) {}
}
