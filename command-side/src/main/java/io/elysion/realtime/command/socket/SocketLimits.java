package io.elysion.realtime.command.socket;

/** @param messagesPerSecond for each socket, like {@code bytesPerSecond} */
public record SocketLimits(int sockets, int messagesPerSecond, long bytesPerSecond) {}
