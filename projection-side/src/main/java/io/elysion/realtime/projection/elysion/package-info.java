/** Elysion's part of the projection side: its document API as a store, and how history describes its boards. */
@NullMarked
package io.elysion.realtime.projection.elysion;

import org.jspecify.annotations.NullMarked;
