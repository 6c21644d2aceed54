package io.elysion.realtime.command.codesync;

import io.elysion.realtime.shared.redis.Redis;
import io.lettuce.core.SetArgs;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Remembers which tokens were once admitted, so that such a token gets 4001 (retry) instead of 4401 when it has
 * expired. A tab that wakes from sleep reconnects before it has renewed its token, and would go on showing the 4401
 * error afterwards.
 */
record AdmittedTokens(Redis redis) {
    /** Long enough for a laptop that sleeps over a weekend. */
    private static final Duration MEMORY = Duration.ofDays(4);

    private static final long LOOKUP_DEADLINE_MS = 1000;

    @SuppressWarnings("FutureReturnValueIgnored")
    void remember(AccessToken token) {
        redis.call(commands -> commands.set(keyOf(token), new byte[0], SetArgs.Builder.ex(MEMORY)));
    }

    /**
     * Whether the token was admitted before. Blocks briefly. Without Redis the answer is yes, which only makes the
     * browser retry.
     */
    boolean mayHold(AccessToken token) {
        return redis.call(commands -> commands.exists(keyOf(token)))
                .thenApply(count -> count > 0)
                .completeOnTimeout(true, LOOKUP_DEADLINE_MS, TimeUnit.MILLISECONDS)
                .exceptionally(failure -> true)
                .join();
    }

    private static String keyOf(AccessToken token) {
        return "elysion:rooms:admitted:" + token.fingerprint();
    }
}
