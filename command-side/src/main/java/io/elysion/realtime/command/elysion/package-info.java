/** The endpoint {@code /yjs} for Elysion's canvas, and the routes that Elysion's business backend calls. */
@NullMarked
package io.elysion.realtime.command.elysion;

import org.jspecify.annotations.NullMarked;
