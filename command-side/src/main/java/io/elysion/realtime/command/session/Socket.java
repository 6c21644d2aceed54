package io.elysion.realtime.command.session;

/**
 * Sends to one client. No method blocks or throws, and all do nothing once the socket has ended. {@code Connection}
 * implements it.
 */
public interface Socket {

    /** Queues one message. The array is shared with other sockets, and nobody changes it. */
    void send(byte[] frame);

    /** Writes what is queued, in as few writes as it can. */
    void flush();

    /** Writes what is queued, then closes. Any thread may call it. */
    void close(CloseReason reason);
}
