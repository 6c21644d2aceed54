/** Implements the ports of {@code shared.log} with Redis. Each step that must be atomic is one Lua script. */
@NullMarked
package io.elysion.realtime.shared.redislog;

import org.jspecify.annotations.NullMarked;
