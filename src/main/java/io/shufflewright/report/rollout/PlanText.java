package io.shufflewright.report.rollout;

import io.shufflewright.report.Colours;
import io.shufflewright.report.FindingsText;
import io.shufflewright.report.SafeText;
import io.shufflewright.rollout.host.Content;
import io.shufflewright.rollout.journal.Role;
import io.shufflewright.rollout.live.Verdict;
import io.shufflewright.rollout.plan.Absence;
import io.shufflewright.rollout.plan.FileChange;
import io.shufflewright.rollout.plan.HostPlan;
import io.shufflewright.rollout.plan.NodePlan;
import io.shufflewright.rollout.plan.Plan;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A plan for a person: what changes, which nodes restart at what risk, and what stands in the way. */
public record PlanText(Plan plan, Writer out, Colours colours) {
    public void print() throws IOException {
        if (plan.direction() == Plan.Direction.ROLLBACK && plan.isPending()) {
            paragraph("Undoing run " + plan.run() + ".");
        } else if (plan.continues() && plan.isPending()) {
            paragraph("Continuing run " + plan.run() + ", which did not finish.");
        }
        if (!plan.isBlocked()) {
            files(Role.YARN_SITE);
            files(Role.SPARK_DEFAULTS);
            extras();
            restarts();
            notes();
        }
        if (!plan.findings().isEmpty()) {
            FindingsText.print(plan.findings(), out, colours);
            out.write("\n");
        }
        out.write(summary() + "\n");
    }

    /** Hosts whose files gain and lose the same lines share one diff, whatever else differs between them. */
    private void files(Role role) throws IOException {
        Map<List<Optional<Content>>, List<String>> known = new HashMap<>();
        Map<List<String>, List<HostPlan>> alike = grouped(host -> fileOf(host, role)
                .map(file ->
                        known.computeIfAbsent(List.of(file.before(), file.after()), any -> Diff.fingerprint(file))));
        // Masking reads both files whole, which adds up where each host has a diff of its own.
        Iterator<List<String>> diffs = alike.values().parallelStream()
                .map(hosts -> Diff.of(fileOf(hosts.get(0), role).orElseThrow()))
                .toList()
                .iterator();
        for (List<HostPlan> hosts : alike.values()) {
            FileChange file = fileOf(hosts.get(0), role).orElseThrow();
            String name = SafeText.line(hosts.get(0).name() + ":" + file.path());
            out.write(colours.bold(role.fileName() + " on " + names(hosts)) + "\n");
            out.write(colours.dim("--- " + (file.before().isPresent() ? name : "/dev/null")) + "\n");
            out.write(colours.dim("+++ " + (file.after().isPresent() ? name : "/dev/null")) + "\n");
            for (String line : diffs.next()) {
                String safe = SafeText.line(line);
                out.write(switch (line.charAt(0)) {
                            case '+' -> colours.green(safe);
                            case '-' -> colours.red(safe);
                            case '@' -> colours.cyan(safe);
                            default -> safe;
                        }
                        + "\n");
            }
            out.write("\n");
        }
    }

    private static Optional<FileChange> fileOf(HostPlan host, Role role) {
        return host.files().stream().filter(file -> file.role() == role).findFirst();
    }

    private void extras() throws IOException {
        List<String> lines = new ArrayList<>();
        grouped(host -> host.node()
                        .flatMap(NodePlan::jar)
                        .map(push -> "Push " + push.jar().file().getFileName() + " ("
                                + Math.max(1, push.jar().size() >> 20) + " MiB) to " + push.path()))
                .forEach((text, hosts) -> lines.add(SafeText.line(text) + " on " + names(hosts) + "."));
        grouped(host -> host.node()
                        .flatMap(NodePlan::recoveryFolder)
                        .map(folder -> "Make " + folder.path()
                                + (folder.owner().isEmpty() ? "" : " for user " + folder.owner())))
                .forEach((text, hosts) -> lines.add(SafeText.line(text) + " on " + names(hosts) + "."));
        grouped(host -> host.journal()
                        .restart()
                        .drain()
                        .map(drain -> "Give back the " + drain.original() + " that an interrupted drain took"))
                .forEach((text, hosts) -> lines.add(text + " from " + names(hosts) + "."));
        if (!lines.isEmpty()) {
            paragraph(String.join("\n", lines));
        }
    }

    private void restarts() throws IOException {
        Map<String, List<HostPlan>> groups = grouped(host -> host.node().flatMap(this::fate));
        if (!groups.isEmpty()) {
            out.write(colours.bold("NodeManagers") + "\n");
            for (Map.Entry<String, List<HostPlan>> group : groups.entrySet()) {
                out.write("  " + names(group.getValue()) + ": " + group.getKey() + "\n");
            }
            out.write("\n");
        }
    }

    private void notes() throws IOException {
        for (Map.Entry<String, List<String>> note : plan.notes().entrySet()) {
            List<String> hosts = note.getValue();
            paragraph(SafeText.line(note.getKey())
                    + (hosts.isEmpty() ? "" : colours.dim(" (" + FindingsText.few(hosts) + ")")));
        }
    }

    private Optional<String> fate(NodePlan node) {
        if (node.restart().isEmpty()) {
            return node.yarnSite()
                    .map(any -> node.daemon().ifRunning().isPresent() ? "no restart." : "stopped, and not started.");
        }
        if (plan.choices().noRestart()) {
            return Optional.of("no restart (--no-restart); the change waits for the next one.");
        }
        Verdict forecast = node.restart().get().forecast();
        String reason = SafeText.line(forecast.reason());
        String fate;
        if (forecast.isSafe()) {
            fate = colours.green(forecast.risk() == Verdict.Risk.STOPPED ? "start" : "restart") + ", at no risk: "
                    + reason + ".";
        } else if (plan.choices().drain() && forecast.risk() == Verdict.Risk.LOSES_WORK) {
            fate = colours.yellow("drain, then restart") + ": " + reason + "."
                    + (plan.choices().force() ? " " + colours.red("By force, if it does not drain in time.") : "");
        } else if (plan.choices().force()) {
            fate = colours.red("restart by force, LOSING WORK") + ": " + reason + ".";
        } else {
            fate = colours.yellow("restart pending") + " unless it is idle by then: " + reason
                    + ". See --drain and --force-restart.";
        }
        return Optional.of(
                fate + (node.reason().isEmpty() ? "" : " No file changes, but " + SafeText.line(node.reason()) + "."));
    }

    private String summary() {
        if (plan.isBlocked()) {
            return colours.red("Preflight failed.") + " Nothing was changed.";
        }
        String skipped = plan.absent().isEmpty()
                ? ""
                : " Skipped: "
                        + FindingsText.few(
                                plan.absent().stream().map(Absence::name).toList()) + ".";
        if (!plan.isPending()) {
            return (plan.direction() == Plan.Direction.APPLY
                            ? colours.green("No changes.") + " "
                                    + count(plan.selected().size(), "host") + " as the cluster file asks."
                            : plan.run().isEmpty()
                                    ? "No run has changed these hosts."
                                    : "Run " + plan.run() + " is already undone.")
                    + skipped;
        }
        long files =
                plan.selected().stream().mapToLong(host -> host.files().size()).sum();
        long restarts = plan.choices().noRestart()
                ? 0
                : plan.selected().stream()
                        .filter(host -> host.restart().isPresent())
                        .count();
        boolean ordered = plan.hasResourceManager()
                && plan.selected().stream()
                        .anyMatch(host -> host.sparkDefaults().isPresent());
        return colours.bold("Plan:") + " " + count(files, "file") + " to change on "
                + count(plan.selected().stream().filter(HostPlan::writes).count(), "host")
                + ", " + count(restarts, "NodeManager") + " to restart"
                + (restarts > 1 ? ", one first as a canary." : ".")
                + (!ordered
                        ? ""
                        : plan.direction() == Plan.Direction.APPLY
                                ? " spark-defaults.conf goes last, once every node is verified."
                                : " spark-defaults.conf goes first.")
                + skipped;
    }

    private <K> Map<K, List<HostPlan>> grouped(Function<HostPlan, Optional<K>> describe) {
        Map<K, List<HostPlan>> groups = new LinkedHashMap<>();
        plan.selected()
                .forEach(host -> describe.apply(host)
                        .ifPresent(key -> groups.computeIfAbsent(key, any -> new ArrayList<>())
                                .add(host)));
        return groups;
    }

    private void paragraph(String text) throws IOException {
        out.write(text + "\n\n");
    }

    private static String names(List<HostPlan> hosts) {
        return FindingsText.few(hosts.stream().map(HostPlan::name).toList());
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
