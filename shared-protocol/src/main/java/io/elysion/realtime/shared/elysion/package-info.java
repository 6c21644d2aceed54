/** What both sides know of Elysion: the layout of a board's document, and the client of its backend. */
@NullMarked
package io.elysion.realtime.shared.elysion;

import org.jspecify.annotations.NullMarked;
