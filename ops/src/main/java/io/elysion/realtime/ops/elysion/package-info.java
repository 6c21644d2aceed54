/** The doctor's check of Elysion's backend. */
@NullMarked
package io.elysion.realtime.ops.elysion;

import org.jspecify.annotations.NullMarked;
