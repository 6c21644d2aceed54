/** Describes edits of Excalidraw drawings, and of Elysion's comments, as the people who made them would. */
@NullMarked
package io.elysion.realtime.projection.elysion.drawing;

import org.jspecify.annotations.NullMarked;
