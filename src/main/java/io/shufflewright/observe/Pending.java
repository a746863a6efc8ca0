package io.shufflewright.observe;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** An observation under way on a thread of its own, which is abandoned if it overruns, as a name look-up can. */
public final class Pending<T> {
    private static final Executor THREADS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "observer");
        thread.setDaemon(true);
        return thread;
    });

    private final FutureTask<Observation<T>> task;

    private Pending(FutureTask<Observation<T>> task) {
        this.task = task;
    }

    public static <T> Pending<T> start(Supplier<Observation<T>> observer) {
        FutureTask<Observation<T>> task = new FutureTask<>(observer::get);
        THREADS.execute(task);
        return new Pending<>(task);
    }

    public Observation<T> await(Deadline deadline) {
        Observation<T> result = waitUntil(deadline);
        task.cancel(true);
        return result;
    }

    /** What it has seen by then; unlike {@link #await}, this lets it go on. */
    public Optional<T> peek(Deadline deadline) {
        return waitUntil(deadline).ifSeen();
    }

    private Observation<T> waitUntil(Deadline deadline) {
        try {
            return task.get(deadline.remaining().toNanos(), NANOSECONDS);
        } catch (TimeoutException late) {
            return Observation.timedOut();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return Observation.unseen(Obstacle.LOCAL, "the run was interrupted");
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof RuntimeException unchecked
                    ? unchecked
                    : new IllegalStateException(failure.getCause());
        }
    }
}
