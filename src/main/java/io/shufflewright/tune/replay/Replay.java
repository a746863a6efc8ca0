package io.shufflewright.tune.replay;

import static io.shufflewright.tune.replay.ExecutorPool.NEVER;

import io.shufflewright.eventlog.CacheLedger;
import io.shufflewright.eventlog.Stage;
import io.shufflewright.tune.replay.Workload.Cue;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** One simulated run: the driver submits stages, the scheduler deals out their tasks, and allocation reacts. */
public final class Replay {
    private record Due(long time, int order, Workload.Action action, int subject) implements Comparable<Due> {
        @Override
        public int compareTo(Due other) {
            return time != other.time ? Long.compare(time, other.time) : Integer.compare(order, other.order);
        }
    }

    /** A stage between its submission and its completion. */
    private static final class Active {
        final int index;
        final Stage stage;
        int launched;
        int finished;

        Active(int index, Stage stage) {
            this.index = index;
            this.stage = stage;
        }
    }

    private final Workload workload;
    private final Platform platform;
    private final List<Stage> stages;
    private final ExecutorPool pool;
    private final CacheLedger cache = new CacheLedger();
    private final AllocationManager allocation;
    private final RunningTasks running = new RunningTasks();
    private final PriorityQueue<Due> agenda = new PriorityQueue<>();
    /** The stages with tasks to launch, first in first out. */
    private final PriorityQueue<Active> runnable = new PriorityQueue<>(Comparator.comparingInt(one -> one.stage.id()));

    private final @Nullable Active[] active;
    private final int[] parentsLeft;
    private final boolean[] completed;
    private int completedPrefix;
    private int activeStages;

    private long pendingTasks;
    private long now;
    private long activeSince;
    private long jobMillis;
    private boolean ended;

    private Replay(Workload workload, Platform platform, Policy policy) {
        this.workload = workload;
        this.platform = platform;
        stages = workload.stages;
        pool = new ExecutorPool(platform, policy);

        allocation = new AllocationManager(policy, platform, pool, executor -> cache.lose(executor.cached));
        active = new Active[stages.size()];
        completed = new boolean[stages.size()];
        parentsLeft = workload.parentCount.clone();
    }

    public static Outcome run(Workload workload, Platform platform, Policy policy) {
        Replay replay = new Replay(workload, platform, policy);
        replay.start(policy);
        while (!replay.ended) {
            replay.step();
        }
        return new Outcome(replay.pool.executorMillis(replay.now), replay.now, replay.jobMillis, replay.pool.peak());
    }

    private void start(Policy policy) {
        pool.aimAt(policy.initial(), workload.driverReady, platform.initialLatency());
        // A wait for executors that the run was seen to cut short is as short in its replays.
        long wait = platform.startupWait(policy);
        now = workload.driverReady + (workload.startupWait > 0 ? Math.min(wait, workload.startupWait) : wait);
        scheduleAll(workload.afterPrefix[0]);
        now = 0;
    }

    private void step() {
        long finish = running.nextFinish();
        long due = agenda.isEmpty() ? NEVER : agenda.element().time();
        long arrival = pool.nextArrival();
        long next = Math.min(Math.min(finish, due), Math.min(arrival, allocation.nextTick()));
        if (next == NEVER) {
            throw new IllegalStateException("The replay has work left and nothing to run it");
        }
        now = Math.max(now, next);
        if (next == finish) {
            finishTask();
        } else if (next == arrival) {
            pool.arrive(now);
        } else if (next == due) {
            act(agenda.remove());
        } else {
            allocation.tick(now, pendingTasks + running.size());
            return;
        }
        launchTasks();
        allocation.somethingChanged(now);
    }

    private void scheduleAll(@Nullable Cue first) {
        for (Cue cue = first; cue != null; cue = cue.next()) {
            schedule(cue);
        }
    }

    private void schedule(Cue cue) {
        int order = cue.action() == Workload.Action.SUBMIT
                ? stages.get(cue.subject()).id()
                : -1;
        agenda.add(new Due(now + cue.delay(), order, cue.action(), cue.subject()));
    }

    private void act(Due due) {
        switch (due.action()) {
            case SUBMIT -> submit(due.subject());
            case COMPLETE -> complete(due.subject());
            case UNPERSIST -> {
                cache.unpersist(due.subject());
                pool.unpersist(due.subject());
            }
            case END -> ended = true;
        }
    }

    private void submit(int index) {
        Stage stage = stages.get(index);
        Active submitted = new Active(index, stage);
        active[index] = submitted;
        if (activeStages++ == 0) {
            activeSince = now;
        }
        pendingTasks += (long) stage.durations().size() + stage.unlaunched();
        allocation.backlogged(now);
        if (stage.durations().size() == 0) {
            scheduleCompletion(submitted);
        } else {
            runnable.add(submitted);
        }
    }

    private void launchTasks() {
        pool.startOffering();
        while (!runnable.isEmpty() && pool.hasFreeSlot()) {
            Active first = runnable.element();
            Stage stage = first.stage;
            SimulatedExecutor executor = pool.takeSlot();
            if (executor.warmAt == NEVER) {
                executor.warmAt = now + platform.warmUp(executor.id);
            }
            long duration = stage.durations().millis(first.launched++);
            if (!stage.cached().isEmpty()) {
                int held = executor.cached.size();
                duration += cache.runTask(stage.cached(), executor.cached, duration);
                if (executor.cached.size() > held) {
                    stage.cached().forEach(rdd -> pool.noteHolder(rdd.id(), executor));
                }
            }
            executor.holdsShuffle |= stage.writesShuffle();
            running.add(Math.max(now, executor.warmAt) + Math.max(0, duration), first.index, executor.id);
            if (first.launched == stage.durations().size()) {
                runnable.remove();
            }
            if (--pendingTasks == 0) {
                allocation.queueEmpty();
            }
        }
    }

    private void finishTask() {
        Active owner = Objects.requireNonNull(active[running.nextStage()]);
        pool.freeSlot(pool.byId(running.nextExecutor()), now);
        running.removeNext();
        if (++owner.finished == owner.stage.durations().size()) {
            scheduleCompletion(owner);
        }
    }

    private void scheduleCompletion(Active done) {
        long delay = Math.max(0, done.stage.completed() - done.stage.lastTaskEnd());
        schedule(new Cue(Workload.Action.COMPLETE, done.index, delay, null));
    }

    private void complete(int index) {
        completed[index] = true;
        pendingTasks -= Objects.requireNonNull(active[index]).stage.unlaunched();
        active[index] = null;
        if (--activeStages == 0) {
            jobMillis += now - activeSince;
            allocation.queueEmpty();
        }
        for (Cue child = workload.afterParent[index]; child != null; child = child.next()) {
            if (--parentsLeft[child.subject()] == 0) {
                schedule(child);
            }
        }
        while (completedPrefix < completed.length && completed[completedPrefix]) {
            scheduleAll(workload.afterPrefix[++completedPrefix]);
        }
    }
}
