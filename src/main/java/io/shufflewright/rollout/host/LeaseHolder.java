package io.shufflewright.rollout.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names a run in a lease, well enough for a person to find it and for its own machine to tell whether it is dead. */
record LeaseHolder(String user, String machine, long pid, String nonce) {
    private static final Pattern FORM = Pattern.compile("(\\S*) (\\S+) (\\d{1,18}) (\\w+)");

    static LeaseHolder ofThisRun() {
        return new LeaseHolder(
                System.getProperty("user.name").replaceAll("[^\\w.-]", "_"),
                thisMachine(),
                ProcessHandle.current().pid(),
                Long.toHexString(ThreadLocalRandom.current().nextLong()));
    }

    static Optional<LeaseHolder> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? Optional.of(
                        new LeaseHolder(parts.group(1), parts.group(2), Long.parseLong(parts.group(3)), parts.group(4)))
                : Optional.empty();
    }

    /** A process id means the same only within one boot and one namespace. Without Linux, no two runs match. */
    private static String thisMachine() {
        try {
            return (Files.readString(Path.of("/proc/sys/kernel/hostname")) + "/"
                            + Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
                            + Files.readSymbolicLink(Path.of("/proc/self/ns/pid")))
                    .replaceAll("[^\\w./-]", "");
        } catch (IOException notLinux) {
            return "another-machine/"
                    + Long.toHexString(ThreadLocalRandom.current().nextLong());
        }
    }

    /** Another user's process can be hidden from this one. */
    boolean isKnownToBeDead(LeaseHolder observer) {
        return machine.equals(observer.machine) && user.equals(observer.user) && hasEnded();
    }

    /** A killed process stays listed until it is reaped, which in a container can be never. */
    private boolean hasEnded() {
        try {
            return Files.readString(Path.of("/proc/" + pid + "/status")).contains("\nState:\tZ");
        } catch (IOException unlisted) {
            return ProcessHandle.of(pid).isEmpty();
        }
    }

    String text() {
        return user + " " + machine + " " + pid + " " + nonce;
    }

    String describe() {
        return user + " on " + machine.split("/", 2)[0] + ", process " + pid;
    }
}
