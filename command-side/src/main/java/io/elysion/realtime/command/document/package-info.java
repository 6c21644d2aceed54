/** What sets one type of document apart from the others, and the handle through which a protocol reaches a board. */
@NullMarked
package io.elysion.realtime.command.document;

import org.jspecify.annotations.NullMarked;
