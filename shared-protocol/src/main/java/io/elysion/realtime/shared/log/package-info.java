/** A board's log: its entries, head and messages, and the ports through which both sides reach it. */
@NullMarked
package io.elysion.realtime.shared.log;

import org.jspecify.annotations.NullMarked;
