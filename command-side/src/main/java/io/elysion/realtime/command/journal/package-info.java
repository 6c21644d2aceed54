/** Keeps a loaded board and its log in step, and saves the board straight to the store while the log is out of reach. */
@NullMarked
package io.elysion.realtime.command.journal;

import org.jspecify.annotations.NullMarked;
