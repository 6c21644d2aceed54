package io.elysion.realtime.command.socket;

import io.elysion.realtime.shared.limit.Limit;
import io.elysion.realtime.shared.limit.LimitHits;
import io.elysion.realtime.shared.limit.TokenBucket;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Limits the messages and bytes per second that are read from one socket. The lock of its {@link Inbox} guards it. */
final class ReadRate {
    /**
     * A client that stays over its rate for this long is closed. That is enough for an import, and no edit is lost: the
     * client sends the rest in one message when it reconnects.
     */
    private static final long MAX_THROTTLED_NANOS = Duration.ofMinutes(1).toNanos();

    private final TokenBucket messages;
    private final TokenBucket bytes;
    private final LongSupplier clock;
    private final LimitHits hits;
    private boolean isThrottled;
    private long throttledSince;
    private long throttledFor;

    ReadRate(SocketLimits limits, LongSupplier clock, LimitHits hits) {
        this.messages = new TokenBucket(limits.messagesPerSecond(), clock.getAsLong());
        this.bytes = new TokenBucket(limits.bytesPerSecond(), clock.getAsLong());
        this.clock = clock;
        this.hits = hits;
    }

    void read(int length, boolean endsMessage) {
        long now = clock.getAsLong();
        isThrottled &= !messages.isHalfFull(now) || !bytes.isHalfFull(now);
        messages.spend(endsMessage || length == 0 ? 1 : 0, now);
        bytes.spend(length, now);
        if (!isThrottled && isSpentAt(now)) {
            isThrottled = true;
            throttledSince = now;
            hits.count(Limit.SOCKET_RATE);
        }
        throttledFor = now - throttledSince;
    }

    boolean isSpent() {
        return isThrottled && isSpentAt(clock.getAsLong());
    }

    boolean isThrottledTooLong() {
        return isThrottled && throttledFor > MAX_THROTTLED_NANOS;
    }

    private boolean isSpentAt(long now) {
        return messages.debtNanos(now) > 0 || bytes.debtNanos(now) > 0;
    }
}
