package io.elysion.realtime.shared.log;

import org.jspecify.annotations.Nullable;

/** Redis did not answer a command, or refused it. The command may have run all the same. */
public final class RedisUnavailableException extends RuntimeException {
    private final boolean isLocal;

    public RedisUnavailableException(String message, @Nullable Throwable cause, boolean isLocal) {
        super(message, cause, false, false);
        this.isLocal = isLocal;
    }

    /** Whether the node has yet to replace its connection, or to read earlier answers. Nothing shows that Redis is away then. */
    public boolean isLocal() {
        return isLocal;
    }
}
