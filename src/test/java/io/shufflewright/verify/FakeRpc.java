package io.shufflewright.verify;

import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetClusterNodesResponse;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.ipc.YarnRPC;

/** A ResourceManager's RPC port that lists one node, and does nothing else. */
public final class FakeRpc implements AutoCloseable {
    private final Server server;

    public FakeRpc(FakeCluster.FakeNode node) {
        Resource size = Resource.newInstance(4096, 4);
        NodeReport report = NodeReport.newInstance(
                NodeId.fromString(node.name()), NodeState.RUNNING, node.name(), "/rack", size, size, 0, "", 1);
        Object protocol = Proxy.newProxyInstance(
                FakeRpc.class.getClassLoader(),
                new Class<?>[] {ApplicationClientProtocol.class},
                (self, method, arguments) -> GetClusterNodesResponse.newInstance(List.of(report)));
        Configuration configuration = new YarnConfiguration();
        server = YarnRPC.create(configuration)
                .getServer(
                        ApplicationClientProtocol.class,
                        protocol,
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        configuration,
                        null,
                        1);
        server.start();
    }

    public String address() {
        return "127.0.0.1:" + server.getPort();
    }

    @Override
    public void close() {
        server.stop();
    }
}
