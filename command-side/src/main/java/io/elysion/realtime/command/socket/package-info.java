/**
 * The WebSocket transport of every protocol: the upgrade, bounded queues in both directions, pings and closing. An
 * endpoint builds a {@link io.elysion.realtime.command.socket.SocketProtocol} and hands its requests to {@link
 * io.elysion.realtime.command.socket.Sockets#upgrade}.
 */
@NullMarked
package io.elysion.realtime.command.socket;

import org.jspecify.annotations.NullMarked;
