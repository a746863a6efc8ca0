package io.shufflewright.rollout;

import io.shufflewright.observe.Observation;
import io.shufflewright.observe.Observation.Unseen;
import io.shufflewright.problem.BadInputException;
import io.shufflewright.rollout.host.Content;
import io.shufflewright.rollout.host.Effect;
import io.shufflewright.rollout.host.Inspector;
import io.shufflewright.rollout.host.RestartCommands;
import io.shufflewright.rollout.host.StateFolder;
import io.shufflewright.rollout.journal.Edit;
import io.shufflewright.rollout.journal.RestartRecord;
import io.shufflewright.rollout.journal.Role;
import io.shufflewright.rollout.live.Guard;
import io.shufflewright.rollout.live.Passage;
import io.shufflewright.rollout.live.Sighting;
import io.shufflewright.rollout.live.Target;
import io.shufflewright.rollout.live.Verdict;
import io.shufflewright.rollout.plan.FileChange;
import io.shufflewright.rollout.plan.Restart;
import io.shufflewright.rollout.plan.RollbackPlanner;
import io.shufflewright.rollout.plan.Site;
import java.util.List;
import java.util.Optional;

/** Takes a node that failed its gate back to the last file that worked, which an earlier run may have replaced. */
record Restoration(Site site, HostRun host, Restarter restarter, Closing closing) {
    private static final String FIX = "Remove the cause, and run apply again.";

    void run(Passage failure, String why) {
        host.say(why);
        String path = host.plan().host().paths().yarnSite();
        Optional<Edit> fallback = host.journal().fallback(path, host.hashOf(Role.YARN_SITE));
        if (fallback.isEmpty()) {
            host.record(host.journal().restart().underWay(failure.running().isEmpty()));
            String story = why
                    + host.journal().liveEdits().stream()
                            .filter(edit -> edit.phase() == Edit.Phase.WRITTEN)
                            .findFirst()
                            .map(edit -> " Its file has been edited since run " + edit.run()
                                    + " wrote it, so it was not restored. What that run replaced is in "
                                    + StateFolder.backup(host.plan().host().paths(), edit.backup()) + ".")
                            .orElse(" No run has an unproven change to its file, so there is none to take back.");
            if (failure.running().isEmpty()) {
                host.fail(
                        HostState.ROLLBACK_FAILED,
                        story,
                        "The NodeManager is down. Correct its file or remove the cause, and run apply again.");
            } else {
                host.fail(HostState.FAILED, story, FIX);
            }
            return;
        }
        Observation<Optional<Content>> original = new Inspector(restarter.remote()).original(fallback.get());
        if (original instanceof Unseen<?> missing) {
            stuck(why + " Its file was not restored, because " + missing.reason() + ".");
            return;
        }
        try {
            Content content = original.ifSeen().orElseThrow().orElseThrow();
            restore(
                    FileChange.back(Role.YARN_SITE, path, Optional.empty(), Optional.of(content)),
                    RollbackPlanner.targetOf(site, restarter.remote(), content),
                    failure,
                    why);
        } catch (BadInputException unusable) {
            stuck(why + " Its file was not restored: " + unusable.getMessage());
        }
    }

    private void restore(FileChange change, Target old, Passage failure, String why) {
        RestartRecord record = failure.running()
                .flatMap(Sighting::info)
                .map(process -> host.journal().restart().replacing(process.startedAt(), host.hashOf(Role.YARN_SITE)))
                .orElse(host.journal().restart());
        Effect restored = host.restore(change, record);
        if (!restored.isDone()) {
            host.fail(
                    restored.kind() == Effect.Kind.LOST ? HostState.UNKNOWN : HostState.ROLLBACK_FAILED,
                    why + " Restoring its file went wrong, because " + restored.reason() + ".",
                    "Look at the host, and then run rollback.");
        } else if (failure.running().isPresent()
                && record.loaded().orElseThrow().hash().equals(old.hash())) {
            back(old, why + " Its old file is back.");
        } else {
            restart(old, failure.running(), why + " Its old file is back");
        }
    }

    private void restart(Target old, Optional<Sighting> running, String story) {
        Restart plan = host.node().restart().orElseThrow();
        // It has been taking work since it registered. One that never did has none that the first restart left alone.
        Optional<String> danger = running.filter(any -> !site.choices().force()).flatMap(sighting -> {
            Guard guard = new Guard(site.live(), host.plan().host(), sighting, old, plan.protection());
            Observation<Verdict> verdict =
                    guard.judge().flatMap(first -> closing.seal(guard, first)).map(Guard.Ruling::verdict);
            return verdict.ifUnseen()
                    .map(Unseen::reason)
                    .or(() -> verdict.ifSeen().filter(seen -> !seen.isSafe()).map(Verdict::reason));
        });
        if (danger.isPresent()) {
            host.record(host.journal().restart().underWay(false));
            host.fail(
                    HostState.ROLLBACK_FAILED,
                    story + ", but it was not restarted with it, because " + danger.get() + ".",
                    "Run rollback with --drain or --force-restart.");
            return;
        }
        Optional<RestartCommands> stop =
                plan.commands().stopOnly().filter(any -> site.choices().bootstrap());
        host.say(stop.isPresent() ? "stopping it again" : "restarting with its old file");
        Effect effect = host.restart(
                stop.orElse(plan.commands()), site.cluster().restart().timeout());
        if (effect.kind() == Effect.Kind.REFUSED || (stop.isPresent() && !effect.isDone())) {
            stuck(story + ", but the NodeManager could not be " + (stop.isPresent() ? "stopped" : "restarted")
                    + ", because " + effect.reason() + ".");
        } else if (stop.isPresent()) {
            back(old, story + ", and the NodeManager is stopped.");
        } else {
            boolean worked = host.node()
                    .daemon()
                    .ifRunning()
                    .flatMap(before -> before.sighting().workingService())
                    .isPresent();
            Passage passage = restarter.gate(worked ? old : old.withoutService(), running, effect);
            switch (passage.kind()) {
                case PASSED -> back(old, story + ", and the NodeManager runs with it.");
                case FAILED -> stuck(story + ", and that did not help. " + passage.reason() + restarter.logCause());
                case UNKNOWN ->
                    host.fail(
                            HostState.UNKNOWN,
                            story + ". " + passage.reason(),
                            "Look at the host, and then run rollback.");
            }
        }
    }

    /** Should the record not be stored, the next run finds the same facts on the host. */
    private void back(Target old, String story) {
        host.settle(host.journal().with(host.journal().restart().settled()), List.of(old.config()));
        host.fail(HostState.ROLLED_BACK, story, FIX);
    }

    private void stuck(String story) {
        host.fail(
                HostState.ROLLBACK_FAILED,
                story,
                "The node may be out of service. Read its log, remove the cause, and run rollback.");
    }
}
