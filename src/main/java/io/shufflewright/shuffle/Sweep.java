package io.shufflewright.shuffle;

import io.shufflewright.observe.Deadline;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;

/** Runs many probes on one thread, with as many in flight as the open-file limit allows. */
final class Sweep {
    record Job(int index, InetSocketAddress address, Supplier<Conversation> conversation) {}

    private static final int MAX_IN_FLIGHT = 8192;

    /** Replies are read between bursts of connections, so that quick hosts never pile up. */
    private static final int BURST = 64;

    private final Queue<Job> waiting;
    private final Duration timeout;
    private final ProbeResult[] results;
    private final ByteBuffer scratch = ByteBuffer.allocate(4096);

    /** In the order started, which is also the order in which they time out. */
    private final Set<Attempt> inFlight = new LinkedHashSet<>();

    Sweep(List<Job> jobs, Duration timeout, ProbeResult[] results) {
        this.waiting = new ArrayDeque<>(jobs);
        this.timeout = timeout;
        this.results = results;
    }

    /** Fills in the result of each job that ends before the deadline. */
    void run(Deadline deadline) throws IOException {
        int window = OpenFiles.share(Math.min(MAX_IN_FLIGHT, waiting.size()));
        try (Selector selector = Selector.open()) {
            while (!(waiting.isEmpty() && inFlight.isEmpty())
                    && !deadline.hasPassed()
                    && !Thread.currentThread().isInterrupted()) {
                // A closed socket keeps its file until the selector drops its key, so keys are what is counted.
                int room = Math.min(BURST, window - selector.keys().size());
                boolean mayStartMore = start(room, selector);
                // Read before the last look at the sockets, so that a pause of this process times nothing out.
                long now = System.nanoTime();
                if (mayStartMore || inFlight.size() < selector.keys().size() || inFlight.isEmpty()) {
                    selector.selectNow();
                } else {
                    Duration untilOldestEnds =
                            inFlight.iterator().next().deadline.remaining();
                    selector.select(deadline.within(untilOldestEnds).timeoutMillis());
                }
                advance(selector.selectedKeys());
                expire(now);
            }
        } finally {
            inFlight.forEach(attempt -> attempt.close());
        }
    }

    private boolean start(int room, Selector selector) throws IOException {
        for (int started = 0; started < room && !waiting.isEmpty(); started++) {
            SocketChannel channel;
            try {
                channel = open(waiting.element().address());
            } catch (IOException outOfFiles) {
                if (selector.keys().isEmpty()) {
                    throw outOfFiles;
                }
                return false;
            }
            Job job = waiting.remove();
            Conversation conversation = job.conversation().get();
            Attempt attempt = new Attempt(job.index(), Deadline.after(timeout), channel, conversation);
            inFlight.add(attempt);
            settle(attempt, attempt.start(job.address(), selector));
        }
        return room > 0 && !waiting.isEmpty();
    }

    /** An IPv4 socket takes fewer system calls than the dual one that Java would open. */
    private static SocketChannel open(InetSocketAddress address) throws IOException {
        return address.getAddress() instanceof Inet4Address
                ? SocketChannel.open(StandardProtocolFamily.INET)
                : SocketChannel.open();
    }

    private void advance(Set<SelectionKey> ready) {
        for (SelectionKey key : ready) {
            Attempt attempt = (Attempt) key.attachment();
            settle(attempt, attempt.advance(key, scratch));
        }
        ready.clear();
    }

    private void expire(long now) {
        while (!inFlight.isEmpty()) {
            Attempt oldest = inFlight.iterator().next();
            if (oldest.deadline.nanoTime() - now > 0) {
                return;
            }
            settle(oldest, Optional.of(oldest.timedOut()));
        }
    }

    private void settle(Attempt attempt, Optional<ProbeResult> result) {
        if (result.isPresent()) {
            results[attempt.index] = result.get();
            inFlight.remove(attempt);
            attempt.close();
        }
    }
}
