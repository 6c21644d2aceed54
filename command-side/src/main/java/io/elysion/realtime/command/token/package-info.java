/** Checks the tokens with which users open boards, and those with which Elysion's backend calls this service. */
@NullMarked
package io.elysion.realtime.command.token;

import org.jspecify.annotations.NullMarked;
