package io.elysion.realtime.command.session;

import io.elysion.realtime.shared.crdt.Inspection;
import io.elysion.realtime.shared.crdt.Update;

/**
 * An update, and what it would do to the board.
 *
 * @param inspection never {@link Invalid}
 * @param isSyncReply whether it came as sync step 2, which brings everything that the client holds
 */
public record Submission(Update update, Inspection inspection, boolean isSyncReply) {}
