package io.elysion.realtime.shared.log;

/** Lets many commands share one write to each of the log's connections. */
public interface WriteBatching {
    /** The commands of this thread wait, until it calls {@link #sendHeldCommands} or another thread's are sent. */
    void holdCommands();

    /** Sends those of all threads. */
    void sendHeldCommands();
}
