/** Sends nothing to a client before the edits that it could reveal are in the log. Only this package writes to sockets. */
@NullMarked
package io.elysion.realtime.command.commit;

import org.jspecify.annotations.NullMarked;
