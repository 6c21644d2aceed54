/** The nodes that share a Redis: their heartbeats, their agreement on a store, their reports, and operators' orders. */
@NullMarked
package io.elysion.realtime.shared.fleet;

import org.jspecify.annotations.NullMarked;
