package io.elysion.realtime.shared.log;

import org.jspecify.annotations.Nullable;

/** Redis did not answer a command, or refused it. The command may have run all the same. */
public final class RedisUnavailableException extends RuntimeException {
    private final boolean isTimeout;

    public RedisUnavailableException(String message, @Nullable Throwable cause, boolean isTimeout) {
        super(message, cause, false, false);
        this.isTimeout = isTimeout;
    }

    /** Whether the command waited its full time, on a connection that stayed open. */
    public boolean isTimeout() {
        return isTimeout;
    }
}
