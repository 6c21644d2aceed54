package io.elysion.realtime.command.elysion;

import io.elysion.realtime.command.session.RefusedUpdates;
import io.elysion.realtime.command.session.Verdict;
import io.elysion.realtime.shared.crdt.Change;

/**
 * The limit on the size of one change, for one editor's socket. A sync reply may be larger, because it holds many
 * changes. It is refused only if one of its writes is too large, or if it brings a change that was just refused.
 *
 * @param wasJustRefused whether this person's change to this board was too large a moment ago
 * @param remember records that a change was refused now
 */
record SizeRule(int maxUpdateBytes, RefusedUpdates refused, boolean wasJustRefused, Runnable remember) {

    Verdict refuse() {
        refused.tooLarge().increment();
        remember.run();
        return ElysionClose.TOO_LARGE.verdict();
    }

    Verdict judgeSyncReply(Change change) {
        boolean tooLarge = change.newBytes() > maxUpdateBytes
                && (wasJustRefused
                        || change.writes().stream().anyMatch(write -> write.encodedBytes() > maxUpdateBytes));
        return tooLarge ? refuse() : Verdict.ACCEPT;
    }
}
