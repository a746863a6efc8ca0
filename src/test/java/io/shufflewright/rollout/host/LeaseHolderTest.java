package io.shufflewright.rollout.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.shufflewright.lab.Await;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class LeaseHolderTest {
    private final LeaseHolder self = LeaseHolder.ofThisRun();

    @Test
    void aKilledHolderIsDeadBeforeItIsReapedButOnlyToItsOwnUserAndMachine() throws IOException {
        Process parent = new ProcessBuilder("sh", "-c", "sleep 600 & echo $!; exec cat").start();
        try {
            long pid = Long.parseLong(parent.inputReader(UTF_8).readLine());
            LeaseHolder holder = new LeaseHolder(self.user(), self.machine(), pid, "a");
            ProcessHandle process = ProcessHandle.of(pid).orElseThrow();
            boolean deadTooSoon = holder.isKnownToBeDead(self);
            Await.until(
                    "cat, which reaps nothing",
                    () -> parent.info().command().orElse("").endsWith("cat"));

            process.destroyForcibly();

            Await.until("the holder to count as dead", () -> holder.isKnownToBeDead(self));
            assertThat(deadTooSoon).isFalse();
            assertThat(ProcessHandle.of(pid)).isPresent();
            assertThat(new LeaseHolder("another", self.machine(), pid, "a").isKnownToBeDead(self))
                    .isFalse();
            assertThat(new LeaseHolder(self.user(), "another", pid, "a").isKnownToBeDead(self))
                    .isFalse();
        } finally {
            parent.destroy();
        }
    }
}
