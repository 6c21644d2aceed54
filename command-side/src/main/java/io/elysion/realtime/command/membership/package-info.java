/** Finds out when someone with an open socket has lost access, or has another role. */
@NullMarked
package io.elysion.realtime.command.membership;

import org.jspecify.annotations.NullMarked;
