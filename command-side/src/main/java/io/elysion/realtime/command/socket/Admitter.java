package io.elysion.realtime.command.socket;

/**
 * Decides whether a socket may join. It runs after the upgrade, since a browser sees a close code but no HTTP status.
 */
@FunctionalInterface
public interface Admitter {

    /** Runs on a thread of its own and may block, with a deadline. The HTTP request is no longer readable. */
    Admission admit(String requestId);
}
