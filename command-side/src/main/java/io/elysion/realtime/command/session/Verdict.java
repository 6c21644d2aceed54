package io.elysion.realtime.command.session;

import java.util.concurrent.CompletionStage;

/** A policy's decision on an update. The policy does no I/O itself: the board carries out the decision. */
public sealed interface Verdict {
    Verdict ACCEPT = new Accept();
    Verdict DROP = new Drop();

    record Accept() implements Verdict {}

    /** The update is ignored, and the socket stays open. */
    record Drop() implements Verdict {}

    /** The update is ignored for now. Once {@code settled} completes, the client is asked for all its edits again. */
    record Defer(CompletionStage<?> settled) implements Verdict {}

    record Close(CloseReason reason) implements Verdict {}
}
