/**
 * The WebSocket transport of every door: the upgrade, bounded queues in both directions, pings and closing. A door
 * implements {@link io.elysion.realtime.command.socket.SocketProtocol} and hands its requests to {@link
 * io.elysion.realtime.command.socket.Sockets#upgrade}.
 */
@NullMarked
package io.elysion.realtime.command.socket;

import org.jspecify.annotations.NullMarked;
