package io.shufflewright.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;

/** Adds a round trip to loopback connections, for kernels without netem: LISTEN_PORT TARGET_PORT ROUND_TRIP_MS. */
public final class DelayRelay {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Chunk(byte[] bytes, long dueNanos) {}

    private DelayRelay() {}

    public static void main(String[] arguments) throws IOException {
        long oneWayNanos = TimeUnit.MILLISECONDS.toNanos(Long.parseLong(arguments[2])) / 2;
        try (ServerSocket server = new ServerSocket(Integer.parseInt(arguments[0]), 1024)) {
            while (true) {
                Socket client = server.accept();
                Socket target = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[1]));
                relay(client, target, oneWayNanos);
                relay(target, client, oneWayNanos);
            }
        }
    }

    private static void relay(Socket from, Socket to, long delayNanos) throws IOException {
        to.setTcpNoDelay(true);
        BlockingQueue<Chunk> line = new ArrayBlockingQueue<>(256);
        new Thread(() -> receive(from, line, delayNanos)).start();
        new Thread(() -> deliver(line, to)).start();
    }

    private static void receive(Socket from, BlockingQueue<Chunk> line, long delayNanos) {
        byte[] buffer = new byte[1 << 17];
        try {
            int length;
            do {
                length = readOrZero(from, buffer);
                line.put(new Chunk(Arrays.copyOf(buffer, length), System.nanoTime() + delayNanos));
            } while (length > 0);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private static int readOrZero(Socket from, byte[] buffer) {
        try {
            int length = from.getInputStream().read(buffer);
            // A link has no delayed acknowledgements of its own to add.
            from.setOption(ExtendedSocketOptions.TCP_QUICKACK, true);
            return Math.max(0, length);
        } catch (IOException closed) {
            return 0;
        }
    }

    private static void deliver(BlockingQueue<Chunk> line, Socket to) {
        try (to) {
            for (Chunk chunk = line.take(); chunk.bytes().length > 0; chunk = line.take()) {
                TimeUnit.NANOSECONDS.sleep(chunk.dueNanos() - System.nanoTime());
                to.getOutputStream().write(chunk.bytes());
            }
        } catch (IOException | InterruptedException ended) {
            line.clear();
        }
    }
}
