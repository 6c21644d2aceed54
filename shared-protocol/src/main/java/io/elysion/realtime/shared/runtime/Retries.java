package io.elysion.realtime.shared.runtime;

import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.function.IntFunction;

/** Makes resilience4j wait on the {@link Scheduler}'s clock. Left to itself it would sleep in real time. */
public final class Retries {
    private Retries() {}

    /** @param pause takes the number of the attempt that has just ended */
    public static <T> RetryConfig.Builder<T> upTo(int attempts, Scheduler scheduler, IntFunction<Duration> pause) {
        return RetryConfig.<T>custom().maxAttempts(attempts).intervalBiFunction((attempt, outcome) -> {
            scheduler.sleep(pause.apply(attempt));
            return 0L;
        });
    }
}
