package io.elysion.realtime.shared.limit;

/** The limits of a node that have no metric of their own. */
public enum Limit {
    BOARD_MEMORY,
    NODE_MEMORY,
    UNSAVED_LOG,

    SOCKET_TIME,
    SOCKET_RATE,
    SOCKETS,
    HANDSHAKE,
    REQUEST_SIZE,
    OUTAGE_BACKLOG,
    NODE_OUTPUT,
    AWARENESS
}
