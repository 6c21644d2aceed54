package io.elysion.realtime.command.board;

import io.elysion.realtime.command.mailbox.Mailbox;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the sessions and calls that hold a board in memory, and tells when none has for some time. */
final class IdleTimer {
    private final AtomicInteger holds = new AtomicInteger();
    private final Duration idleTime;
    private final Mailbox mailbox;
    private final Runnable onIdle;
    private long idleSince;
    private boolean isSet;

    IdleTimer(Duration idleTime, Mailbox mailbox, Runnable onIdle) {
        this.idleTime = idleTime;
        this.mailbox = mailbox;
        this.onIdle = onIdle;
    }

    /** Any thread. */
    void hold() {
        holds.incrementAndGet();
    }

    /** Any thread. */
    boolean isHeld() {
        return holds.get() > 0;
    }

    void release() {
        if (holds.decrementAndGet() == 0) {
            idleSince = mailbox.nanos();
            set(idleTime);
        }
    }

    /** Calls back if the board has been idle for long enough. A board that could not be unloaded then asks again later. */
    void check() {
        if (isHeld() || isSet) {
            return;
        }
        Duration left = idleTime.minusNanos(mailbox.nanos() - idleSince);
        if (left.isPositive()) {
            set(left);
        } else {
            onIdle.run();
        }
    }

    private void set(Duration delay) {
        if (!isSet) {
            isSet = true;
            mailbox.scheduleRoutineNoSooner(delay, () -> {
                isSet = false;
                check();
            });
        }
    }
}
