package io.elysion.realtime.shared.board;

import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * When a changed board is saved.
 *
 * @param debounce after its last change
 * @param maxWait at the latest, after its first unsaved change
 */
public record SaveTiming(Duration debounce, Duration maxWait) {
    /** For what is found while recovering, which has waited long enough. */
    public static final SaveTiming AT_ONCE = new SaveTiming(Duration.ZERO, Duration.ZERO);

    private static final IntervalFunction RETRY_DELAYS =
            IntervalFunction.ofExponentialBackoff(Duration.ofSeconds(1), 2, Duration.ofSeconds(30));

    /** Up to a tenth less, so that boards which began together, as after a restart, do not go on saving together. */
    public Duration maxWaitOf(BoardId board) {
        return maxWait.minusMillis(
                maxWait.toMillis() * Math.floorMod(board.name().hashCode() * 61, 100) / 1000);
    }

    /** How long from now until the save. The append script works this out in the same way, by Redis's clock. */
    public Duration dueIn(BoardId board, Duration sinceLastChange, Duration sinceFirstUnsaved) {
        return Collections.min(
                List.of(debounce.minus(sinceLastChange), maxWaitOf(board).minus(sinceFirstUnsaved)));
    }

    /** How long to wait after this many failed saves in a row. */
    public static Duration retryDelay(int failures) {
        return Duration.ofMillis(RETRY_DELAYS.apply(Math.min(failures, 10)));
    }
}
