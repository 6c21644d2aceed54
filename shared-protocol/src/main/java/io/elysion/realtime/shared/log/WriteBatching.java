package io.elysion.realtime.shared.log;

/** Lets the commands of many boards share one write to the log's connection. */
public interface WriteBatching {
    /** Until {@link #sendHeldCommands}, the commands of all threads wait. */
    void holdCommands();

    void sendHeldCommands();
}
