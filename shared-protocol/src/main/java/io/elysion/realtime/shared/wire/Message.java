package io.elysion.realtime.shared.wire;

/** A client's message, with its payload not yet checked. */
public sealed interface Message {

    /** Sync step 1. */
    record SyncRequest(byte[] stateVector) implements Message {}

    /** An update, or sync step 2 if it answers the server's step 1. */
    record Edit(byte[] update, boolean isSyncReply) implements Message {}

    record Awareness(byte[] update) implements Message {}

    record QueryAwareness() implements Message {}

    /** A type that y-protocols does not define. The session's policy may know it. */
    record Other(long type, Lib0Reader payload) implements Message {}
}
