package io.elysion.realtime.command.session;

import java.util.Locale;

/** One way to close a socket. Each protocol lists its own in one enum. */
public interface CloseReason {

    String name();

    int code();

    String text();

    /** The value of the {@code reason} label on the metric of closes. */
    default String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
