/** The endpoint {@code /docs/<name>}, for any app on the stock {@code y-websocket} client and for its backend. */
@NullMarked
package io.elysion.realtime.command.plain;

import org.jspecify.annotations.NullMarked;
