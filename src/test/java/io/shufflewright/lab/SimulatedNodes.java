package io.shufflewright.lab;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.api.ResourceTracker;
import org.apache.hadoop.yarn.server.api.ServerRMProxy;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.util.YarnVersionInfo;

/**
 * Thousands of nodes on loopback addresses, registered with a lab's real ResourceManager. Each answers a web request
 * with what the lab's real NodeManager answered to it. That one's shuffle service, which listens on every address, is
 * theirs too. They send no heartbeats, so they stay RUNNING for ten minutes.
 */
public final class SimulatedNodes implements AutoCloseable {
    private static final int NODE_PORT = 45454;
    private static final int BACKLOG = 1024;
    private static final String INFO = "/ws/v1/node/info";

    private final LocalLab lab;
    private final int webPort = FreePorts.next();
    private final Selector selector = Selector.open();
    private final List<SelectionKey> listeners = new ArrayList<>();
    private final Map<String, ByteBuffer> recorded = new HashMap<>();
    private final String info;
    private final ResourceTracker tracker;
    private final Thread server = new Thread(this::serve, "simulated-nodes");
    private volatile boolean closing;
    private int size;
    private boolean sharesListener;

    private static final class Conversation {
        final ByteBuffer request = ByteBuffer.allocate(2048);
        ByteBuffer reply = ByteBuffer.allocate(0);
    }

    public SimulatedNodes(LocalLab lab) throws IOException {
        this.lab = lab;
        info = record(INFO);
        YarnConfiguration configuration = new YarnConfiguration();
        lab.clusterSite().forEach(configuration::set);
        tracker = ServerRMProxy.createRMProxy(configuration, ResourceTracker.class);
        server.setDaemon(true);
        server.start();
    }

    /** The host of a simulated node, counted from 0. */
    public static String host(int index) {
        return "127.1." + index / 250 + "." + (index % 250 + 1);
    }

    /** Only inside a network namespace. A host that lists its ports then finds one of theirs, as a real one would. */
    public void shareOneListener() throws IOException {
        sharesListener = true;
        listen(new InetSocketAddress(webPort));
    }

    private void listen(InetSocketAddress address) throws IOException {
        listeners.add(ServerSocketChannel.open()
                .bind(address, BACKLOG)
                .configureBlocking(false)
                .register(selector, SelectionKey.OP_ACCEPT));
    }

    /** Adds nodes until there are this many, beside the real one. */
    public void growTo(int count) throws IOException, YarnException {
        while (size < count) {
            String host = host(size++);
            if (!sharesListener) {
                listen(new InetSocketAddress(host, webPort));
            }
            tracker.registerNodeManager(RegisterNodeManagerRequest.newInstance(
                    NodeId.newInstance(host, NODE_PORT),
                    webPort,
                    Resource.newInstance(65_536, 16),
                    YarnVersionInfo.getVersion(),
                    List.of(),
                    List.of(),
                    Set.of()));
        }
        selector.wakeup();
        Await.until(
                count + " simulated nodes",
                () -> lab.resourceManager()
                                .get("/ws/v1/cluster/metrics")
                                .at("/clusterMetrics/activeNodes")
                                .asInt()
                        > count);
    }

    /** From now on every nth node takes connections and never answers, as a frozen NodeManager does. */
    public void silenceEvery(int nth) {
        for (int index = 0; index < listeners.size(); index += nth) {
            listeners.get(index).interestOps(0);
        }
        selector.wakeup();
    }

    private void serve() {
        try (selector) {
            while (!closing) {
                selector.select(this::step);
            }
            for (SelectionKey key : selector.keys()) {
                key.channel().close();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void step(SelectionKey key) {
        try {
            if (key.channel() instanceof ServerSocketChannel listener) {
                SocketChannel caller = listener.accept();
                if (caller != null) {
                    caller.socket().setTcpNoDelay(true);
                    caller.configureBlocking(false).register(selector, SelectionKey.OP_READ, new Conversation());
                }
            } else if (!converse(key, (SocketChannel) key.channel(), (Conversation) key.attachment())) {
                key.channel().close();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** False once the caller has gone. */
    private boolean converse(SelectionKey key, SocketChannel caller, Conversation conversation) {
        try {
            if (!conversation.reply.hasRemaining()) {
                if (caller.read(conversation.request) < 0) {
                    return false;
                }
                String request =
                        new String(conversation.request.array(), 0, conversation.request.position(), ISO_8859_1);
                if (request.endsWith("\r\n\r\n")) {
                    conversation.request.clear();
                    conversation.reply = reply(caller, request.split(" ", 3)[1]);
                }
            }
            caller.write(conversation.reply);
            key.interestOps(conversation.reply.hasRemaining() ? SelectionKey.OP_WRITE : SelectionKey.OP_READ);
            return true;
        } catch (IOException gone) {
            return false;
        }
    }

    private ByteBuffer reply(SocketChannel caller, String path) {
        if (path.equals(INFO)) {
            String id = caller.socket().getLocalAddress().getHostAddress() + ":" + NODE_PORT;
            return ByteBuffer.wrap(response(info.replace(lab.node().id(), id)));
        }
        return recorded.computeIfAbsent(path, absent -> {
                    byte[] response = response(record(path));
                    return ByteBuffer.allocateDirect(response.length)
                            .put(response)
                            .flip();
                })
                .duplicate();
    }

    private String record(String path) {
        return LabFiles.unchecked(() -> {
            URLConnection real = URI.create(lab.node().url() + path).toURL().openConnection(Proxy.NO_PROXY);
            real.setRequestProperty("Accept", "application/json");
            try (InputStream in = real.getInputStream()) {
                return new String(in.readAllBytes(), ISO_8859_1);
            }
        });
    }

    private static byte[] response(String body) {
        return ("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: " + body.length() + "\r\n\r\n"
                        + body)
                .getBytes(ISO_8859_1);
    }

    @Override
    public void close() {
        RPC.stopProxy(tracker);
        closing = true;
        selector.wakeup();
    }
}
