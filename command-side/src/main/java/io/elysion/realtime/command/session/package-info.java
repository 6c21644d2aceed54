/** What a protocol and a board say to each other about one client: its messages, its rights, its save state, and why it is closed. */
@NullMarked
package io.elysion.realtime.command.session;

import org.jspecify.annotations.NullMarked;
