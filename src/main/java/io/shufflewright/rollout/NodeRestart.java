package io.shufflewright.rollout;

import io.shufflewright.observe.Observation;
import io.shufflewright.observe.Observation.Unseen;
import io.shufflewright.rollout.host.Effect;
import io.shufflewright.rollout.host.Inspector;
import io.shufflewright.rollout.host.Processes;
import io.shufflewright.rollout.journal.RestartRecord;
import io.shufflewright.rollout.live.Daemon;
import io.shufflewright.rollout.live.Guard;
import io.shufflewright.rollout.live.Passage;
import io.shufflewright.rollout.live.Sighting;
import io.shufflewright.rollout.live.Verdict;
import io.shufflewright.rollout.plan.NodePlan;
import io.shufflewright.rollout.plan.Restart;
import io.shufflewright.rollout.plan.Site;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Takes one node through its write, guard, restart and gate. */
final class NodeRestart {

    private final Site site;
    private final HostRun host;
    private final Brake brake;
    private final NodePlan node;
    private final Restart restart;
    private final Restarter restarter;
    private final Closing closing;
    private final boolean canaryHasPassed;

    /** @param batch the ResourceManager's names for the nodes that restart together with this one */
    NodeRestart(Site site, HostRun host, Brake brake, Set<String> batch, boolean canaryHasPassed) {
        this.canaryHasPassed = canaryHasPassed;
        this.site = site;
        this.host = host;
        this.brake = brake;
        node = host.node();
        restart = node.restart().orElseThrow();
        restarter = new Restarter(site, host);
        closing = new Closing(site, host, brake, batch);
    }

    /** Returns whether it passed its gate. */
    boolean run() {
        boolean passed = node.daemon() instanceof Daemon.Running running ? restart(running.sighting()) : start();
        Closing.reopen(site, host);
        return passed;
    }

    private boolean start() {
        if (!write(host.journal().restart().underWay(true), Optional.empty())) {
            return false;
        }
        Observation<Processes> now =
                new Inspector(site.fleet().remote(host.plan().host())).processes();
        if (now.ifSeen()
                .filter(seen -> seen.nodeManager().isEmpty()
                        && !seen.listeningPorts()
                                .contains(Daemon.webPort(node.target().config())))
                .isEmpty()) {
            host.fail(
                    HostState.UNKNOWN,
                    "It was not started, because it can no longer be shown that no NodeManager runs.",
                    host.again());
            return false;
        }
        host.say("starting the NodeManager");
        return conclude(restarter.run(restart.commands().startOnly(), node.target(), Optional.empty()));
    }

    private boolean restart(Sighting planned) {
        Guard guard = new Guard(site.live(), host.plan().host(), planned, node.target(), restart.protection());
        Observation<Guard.Ruling> ruling = guard.judge().flatMap(first -> closing.clear(guard, first));
        if (ruling instanceof Unseen<?> why) {
            return blind(why);
        }
        Guard.Ruling cleared = ruling.ifSeen().orElseThrow();
        boolean proceeds = allows(cleared.verdict());
        // A file that no node has passed its gate with must not lie in wait for this one's next start.
        boolean writes = proceeds || canaryHasPassed || host.isUndo();
        if (writes && !write(host.journal().restart().underWay(proceeds), Optional.of(cleared.running()))) {
            return false;
        }
        return proceeds ? stopIfAllowed(guard.judge()) : leavePending(cleared.verdict());
    }

    private boolean allows(Verdict verdict) {
        return verdict.isSafe()
                || (site.choices().force() && !brake.isPulled() && verdict.risk() != Verdict.Risk.LEAVING);
    }

    private boolean stopIfAllowed(Observation<Guard.Ruling> ruling) {
        if (ruling instanceof Unseen<?> why) {
            withdraw();
            return blind(why);
        }
        Verdict last = ruling.ifSeen().orElseThrow().verdict();
        if (!allows(last)) {
            return leavePending(last);
        }
        host.say((last.isSafe() ? "restarting: " : "restarting by force, although ") + last.reason());
        return conclude(
                restarter.run(restart.commands(), node.target(), ruling.ifSeen().map(Guard.Ruling::running)));
    }

    private boolean write(RestartRecord record, Optional<Sighting> running) {
        Effect effect = host.writeNode(record, running, false);
        if (!effect.isDone()) {
            host.fail("Its files were not written", effect);
        }
        return effect.isDone();
    }

    private boolean blind(Unseen<?> why) {
        brake.pull("the ResourceManager or " + host.plan().name() + " could not be observed");
        host.fail(
                host.isUndo() ? HostState.ROLLBACK_FAILED : HostState.FAILED,
                "It was not restarted, because what it serves cannot be observed: " + why.reason() + ".",
                host.again());
        return false;
    }

    private boolean leavePending(Verdict verdict) {
        withdraw();
        host.say("not restarted: " + verdict.reason());
        host.become(
                HostState.RESTART_PENDING,
                "It was not restarted, because " + verdict.reason() + "." + closing.note()
                        + (node.yarnSite()
                                        .filter(file -> !host.hasWritten(file))
                                        .isPresent()
                                ? " Its file is left as it is until a node has passed its gate with the change."
                                : ""),
                switch (verdict.risk()) {
                    case CUTS_OFF_JOBS ->
                        "Run this again when no Spark application runs, or with --force-restart to let them fail.";
                    case LEAVING -> host.again();
                    default ->
                        "Run this again when the node is idle, with --drain to wait for that, or with --force-restart to lose the work.";
                });
        return false;
    }

    /** Otherwise a later run would take a stop by the operator for its own, and undo it. */
    private void withdraw() {
        if (host.journal().restart().underWay()) {
            host.record(host.journal().restart().underWay(false));
        }
    }

    private boolean conclude(Optional<Passage> result) {
        if (result.isEmpty()) {
            if (node.daemon() instanceof Daemon.Running) {
                withdraw();
            }
            return false;
        }
        Passage passage = result.get();
        switch (passage.kind()) {
            case PASSED -> {
                Effect recorded = host.settle(
                        host.journal().proven(), List.of(node.target().config()));
                host.become(host.isUndo() ? HostState.ROLLED_BACK : HostState.VERIFIED, "", "");
                if (recorded.isDone()) {
                    host.say(host.isUndo() ? "rolled back" : "verified");
                    return true;
                }
                host.fail("It passed its gate, but that was not recorded", recorded);
            }
            case UNKNOWN -> restarter.unknown(passage);
            case FAILED -> {
                String why = passage.reason() + restarter.logCause();
                if (host.isUndo()) {
                    host.fail(
                            HostState.ROLLBACK_FAILED,
                            "Its old file is back. " + why,
                            "Read its log and remove the cause. " + host.again());
                } else {
                    new Restoration(site, host, restarter, closing).run(passage, why);
                }
            }
        }
        return false;
    }
}
