/** History, verification and restores, starting at {@code Operator}. Calls block, and results may hold users' text. */
@NullMarked
package io.elysion.realtime.projection.inspect;

import org.jspecify.annotations.NullMarked;
