package io.shufflewright.rollout;

import io.shufflewright.observe.Deadline;
import io.shufflewright.observe.Observation;
import io.shufflewright.observe.Observation.Unseen;
import io.shufflewright.observe.Obstacle;
import io.shufflewright.rollout.host.Effect;
import io.shufflewright.rollout.journal.RestartRecord.Drained;
import io.shufflewright.rollout.live.Drain;
import io.shufflewright.rollout.live.Guard;
import io.shufflewright.rollout.live.Verdict;
import io.shufflewright.rollout.plan.Site;
import io.shufflewright.yarn.Resources;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** Keeps new containers off one node before its stop, and the host's record of that in step. */
final class Closing {
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    private final Site site;
    private final HostRun host;
    private final Brake brake;
    private final Set<String> batch;
    private final Drain drain;
    private final Deadline deadline;
    private String note = "";

    Closing(Site site, HostRun host, Brake brake, Set<String> batch) {
        this.site = site;
        this.host = host;
        this.brake = brake;
        this.batch = batch;
        drain = new Drain(site.live(), host.plan().host());
        deadline = Deadline.after(site.cluster().rollout().drainTimeout());
    }

    /** Why a drain came to nothing: a sentence with a space before it, or nothing. */
    String note() {
        return note;
    }

    /** With {@code --drain}, waits for a busy node to be idle. Then seals it. */
    Observation<Guard.Ruling> clear(Guard guard, Guard.Ruling first) {
        return (needsDrain(first) ? drain(guard, first) : Observation.seen(first))
                .flatMap(drained -> seal(guard, drained).flatMap(latest -> {
                    if (!drained.verdict().isSafe() || !needsDrain(latest)) {
                        return Observation.seen(latest);
                    }
                    // An application got in first, and a node that may be closed for a moment may not be for a drain.
                    return host.journal()
                            .restart()
                            .drain()
                            .map(drain::reopen)
                            .orElse(Observation.seen(Resources.NONE))
                            .flatMap(any -> clear(guard, latest));
                }));
    }

    /** Closes an idle node and looks again, or an application could land on it between the last look and the stop. */
    Observation<Guard.Ruling> seal(Guard guard, Guard.Ruling ruling) {
        Optional<Drained> closing =
                ruling.verdict().isSafe() && !guard.protection().holds()
                        ? drain.prepare(ruling.running(), guard.target(), batch, Drain.Span.UNTIL_STOP)
                        : Optional.empty();
        closing.ifPresent(this::close);
        return closing.isPresent() ? guard.judge() : Observation.seen(ruling);
    }

    private boolean needsDrain(Guard.Ruling ruling) {
        return site.choices().drain() && ruling.verdict().risk() == Verdict.Risk.LOSES_WORK;
    }

    private Observation<Guard.Ruling> drain(Guard guard, Guard.Ruling busy) {
        Optional<Drained> closing = drain.prepare(busy.running(), guard.target(), batch, Drain.Span.UNTIL_IDLE);
        Optional<String> refusal = closing.flatMap(this::close);
        refusal.ifPresent(why -> note = " It cannot be drained, because " + why + ".");
        return refusal.isEmpty() ? awaitIdle(guard, closing.isPresent()) : guard.judge();
    }

    /** Why the node could not be closed. After a refusal there is nothing to give back, and no right to. */
    private Optional<String> close(Drained record) {
        Optional<Drained> earlier = host.journal().restart().drain();
        // A restart since an earlier closing has dropped what an administrator had set.
        Effect recorded =
                host.record(earlier.filter(first -> !first.superseded()).or(() -> Optional.of(record)));
        if (!recorded.isDone()) {
            return Optional.of("its resources could not be recorded (" + recorded.reason() + ")");
        }
        Optional<Unseen<Resources>> failure = drain.close(record).ifUnseen();
        if (failure.filter(why -> why.obstacle() == Obstacle.FORBIDDEN || why.obstacle() == Obstacle.NOT_AUTHENTICATED)
                .isPresent()) {
            host.record(earlier);
        }
        return failure.map(why -> why.reason() + "; it takes a YARN administrator");
    }

    /** The wait goes on through a ResourceManager's failover. */
    private Observation<Guard.Ruling> awaitIdle(Guard guard, boolean closed) {
        String told = "";
        for (long pause = 50; ; pause = Math.min(LONGEST_PAUSE_MILLIS, pause + pause / 4)) {
            Observation<Guard.Ruling> ruling = guard.judge();
            Optional<Verdict> verdict = ruling.ifSeen().map(Guard.Ruling::verdict);
            if (verdict.filter(seen -> seen.risk() != Verdict.Risk.LOSES_WORK).isPresent()
                    || deadline.hasPassed()
                    || brake.isPulled()) {
                note = deadline.hasPassed() ? " It did not drain within rollout.drain-timeout." : "";
                return ruling;
            }
            String reason = verdict.map(Verdict::reason).orElse(told);
            if (!reason.equals(told)) {
                host.say((closed ? "draining: " : "waiting, as it cannot safely be closed to new containers: ")
                        + reason);
                told = reason;
            }
            deadline.within(Duration.ofMillis(pause)).sleepUntilPassed();
        }
    }

    /** Gives a node its resources back, if this run or an interrupted one took them. */
    static void reopen(Site site, HostRun host) {
        host.journal().restart().drain().ifPresent(drain -> {
            Observation<Resources> reopened = new Drain(site.live(), host.plan().host()).reopen(drain);
            if (reopened instanceof Unseen<?> why) {
                host.fail(
                        HostState.UNKNOWN,
                        "Its " + drain.original() + " could not be given back after draining, because " + why.reason()
                                + ".",
                        host.again());
                return;
            }
            Effect recorded = host.record(Optional.empty());
            if (!recorded.isDone() && !host.hasFailed()) {
                host.fail("The end of its drain was not recorded", recorded);
            }
        });
    }
}
