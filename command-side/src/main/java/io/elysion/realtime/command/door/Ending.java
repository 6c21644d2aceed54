package io.elysion.realtime.command.door;

/** Why the core ends a visit. The door chooses the code and the words. */
public enum Ending {
    /** A frame or an update that does not decode, or that no Yjs client could have made. */
    MALFORMED,
    /** The board could not be loaded, or cannot go on. Trying again may work. */
    UNAVAILABLE,

    /** The node has no memory for the board or an edit. Trying again may work, here or on another node. */
    NO_MEMORY,
    /** The board was deleted, or the store refuses its state. */
    GONE,
    /** The store does not find the board. That may pass, so its edits are kept. */
    MISSING,
    /** The client sent an edit after a gap, and did not fill the gap when it was asked to. */
    OUT_OF_SYNC,
    /** The store holds another generation than the one that the client synced with. */
    STALE,
    /** An operator had the board's sockets closed. The client should come back. */
    DISCONNECTED,
    /** The node is stopping. */
    SHUTDOWN
}
