package io.elysion.realtime.command.journal;

import io.elysion.realtime.command.mailbox.Mailbox;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of a {@link Journal} share: the board's {@link LogState}, whether a check is due, and the request to
 * the log, of which one is under way at a time.
 */
final class LogLink {
    /** After a recovery, clients get this long to bring back what Redis lost. */
    private static final Duration RECOVERY_TIME = Duration.ofSeconds(30);

    private final Backlog backlog;
    private final Outages outages;
    private final Mailbox mailbox;
    private final Runnable advance;
    private final Consumer<Throwable> onFailure;

    private LogState state = new LogState.Reconciling();
    private long recoveryEndsAt;
    private boolean isRequestUnderWay;
    private boolean isAdvanceQueued;
    private boolean wantsCheck;

    /** Checks and appends take turns, so that neither starves the other. */
    private boolean appendsNext;

    /**
     * @param advance starts the next request, if there is one to make
     * @param onFailure hears why a request failed, unless the board has closed
     */
    LogLink(Backlog backlog, Outages outages, Mailbox mailbox, Runnable advance, Consumer<Throwable> onFailure) {
        this.backlog = backlog;
        this.outages = outages;
        this.mailbox = mailbox;
        this.advance = advance;
        this.onFailure = onFailure;
        this.recoveryEndsAt = mailbox.nanos();
    }

    /** Null while the document's position in the log is unknown. */
    @Nullable
    LogCursor cursor() {
        return state.cursor();
    }

    boolean isFollowing() {
        return state instanceof LogState.Following;
    }

    boolean isDegraded() {
        return state instanceof LogState.Degraded;
    }

    boolean isClosed() {
        return state instanceof LogState.Closed;
    }

    boolean isRequestUnderWay() {
        return isRequestUnderWay;
    }

    boolean isRecovering() {
        return mailbox.nanos() - recoveryEndsAt < 0;
    }

    boolean isCheckNext() {
        return wantsCheck && !(appendsNext && !backlog.isEmpty());
    }

    /** For a caller that is choosing the next request, or that has called {@link #advanceSoon}. */
    void markCheckDue() {
        wantsCheck = true;
    }

    void requestCheck() {
        markCheckDue();
        advanceSoon();
    }

    void requestReconcile() {
        state = state.turnTo(new LogState.Reconciling());
        advanceSoon();
    }

    void beginCheck() {
        wantsCheck = false;
        appendsNext = true;
    }

    void beginAppend() {
        appendsNext = false;
    }

    void follow(LogCursor cursor) {
        state = state.turnTo(new LogState.Following(cursor));
        markCheckDue();
    }

    void startDegraded() {
        state = new LogState.Degraded(new LogState.Reconciling());
    }

    /** A check comes next, since it finds out what became of the failed request. */
    void noteFailure(RuntimeException outage, boolean isLogDown) {
        state = state.failed(outage, isLogDown, mailbox.nanos());
        wantsCheck = true;
        appendsNext = false;
    }

    void endOutage() {
        if (isDegraded()) {
            outages.end(backlog);
            beginRecovery();
        }
        state = state.recovered();
    }

    void beginRecovery() {
        recoveryEndsAt = mailbox.nanos() + RECOVERY_TIME.toNanos();
    }

    void close() {
        state = new LogState.Closed();
        outages.end(backlog);
    }

    void advanceSoon() {
        if (!isAdvanceQueued) {
            isAdvanceQueued = true;
            mailbox.atEndOfTurn(this::advanceNow);
        }
    }

    private void advanceNow() {
        isAdvanceQueued = false;
        advance.run();
    }

    /** An answer that comes after the board has closed is ignored. */
    <T> void request(CompletionStage<T> answer, Consumer<T> onAnswer) {
        request(answer, onAnswer, unused -> {});
    }

    /** @param discard is given the answer instead, if the board has closed */
    <T> void request(CompletionStage<T> answer, Consumer<T> onAnswer, Consumer<T> discard) {
        isRequestUnderWay = true;
        mailbox.when(
                answer,
                value -> {
                    requestEnded();
                    if (isClosed()) {
                        discard.accept(value);
                    } else {
                        onAnswer.accept(value);
                    }
                },
                this::failed);
    }

    /** No request is made until the delay has passed. */
    void holdRequests(Duration delay) {
        isRequestUnderWay = true;
        mailbox.schedule(delay, this::requestEnded);
    }

    private void failed(Throwable failure) {
        requestEnded();
        if (!isClosed()) {
            onFailure.accept(failure);
        }
    }

    private void requestEnded() {
        isRequestUnderWay = false;
        advanceSoon();
    }
}
