package io.elysion.realtime.command.session;

import java.util.concurrent.CompletionStage;

/** A rule's answer. A rule does no I/O: the board acts on its verdict. */
public sealed interface Verdict {
    Verdict ACCEPT = new Accept();
    Verdict DROP = new Drop();

    record Accept() implements Verdict {}

    /** The update is left out, and the socket stays open. */
    record Drop() implements Verdict {}

    /** The update is left out for now. Once {@code settled} completes, the client is asked for all that it holds. */
    record Defer(CompletionStage<?> settled) implements Verdict {}

    record Close(CloseReason reason) implements Verdict {}
}
