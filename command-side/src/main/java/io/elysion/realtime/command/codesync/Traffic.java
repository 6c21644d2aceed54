package io.elysion.realtime.command.codesync;

import io.elysion.realtime.command.session.Verdict;
import io.elysion.realtime.shared.limit.TokenBucket;
import io.elysion.realtime.shared.wire.Frames;
import java.time.Duration;
import java.util.function.LongSupplier;

/** One socket's limits on size and rate. Replies that the server asked for do not count against them. */
final class Traffic {
    /** What was typed during a stall of the network arrives all at once. */
    private static final Duration BURST = Duration.ofSeconds(10);

    /**
     * Caps the sync replies that are exempt from the limits, so that a client cannot collect exemptions by not
     * answering.
     */
    private static final int MAX_REPLIES_OWED = 4;

    private final RoomLimits limits;
    private final LongSupplier nanos;
    private final Rate edits;
    private final Rate cursors;
    private int repliesOwed;

    private record Rate(TokenBucket messages, TokenBucket bytes) {
        boolean allows(byte[] message, long now) {
            return messages.trySpend(1, now) && bytes.trySpend(message.length, now);
        }
    }

    Traffic(RoomLimits limits, LongSupplier nanos) {
        this.limits = limits;
        this.nanos = nanos;
        this.edits = rateOf(limits.messagesPerSecond());
        // y-websocket sends every awareness state that it receives back to the server.
        this.cursors = rateOf((long) limits.messagesPerSecond() * limits.connectionsPerRoom());
    }

    private Rate rateOf(long messagesPerSecond) {
        long now = nanos.getAsLong();
        Duration onePayload = Duration.ofSeconds(limits.payloadBytes()).dividedBy(limits.bytesPerSecond());
        return new Rate(
                new TokenBucket(messagesPerSecond, BURST, now),
                new TokenBucket(limits.bytesPerSecond(), BURST.plus(onePayload), now));
    }

    /** Notes a frame on its way to the client. */
    void sent(byte[] frame) {
        if (Frames.isSyncRequest(frame)) {
            synchronized (this) {
                repliesOwed = Math.min(repliesOwed + 1, MAX_REPLIES_OWED);
            }
        }
    }

    synchronized Verdict received(byte[] message) {
        if (repliesOwed > 0 && Frames.isSyncReply(message)) {
            repliesOwed--;
            return Verdict.ACCEPT;
        }
        if (message.length > limits.payloadBytes()) {
            return new Verdict.Close(CodeSyncClose.TOO_LARGE);
        }
        if (Frames.isAwareness(message)) {
            return cursors.allows(message, nanos.getAsLong()) ? Verdict.ACCEPT : Verdict.DROP;
        }
        return edits.allows(message, nanos.getAsLong()) ? Verdict.ACCEPT : new Verdict.Close(CodeSyncClose.RATE_LIMIT);
    }
}
