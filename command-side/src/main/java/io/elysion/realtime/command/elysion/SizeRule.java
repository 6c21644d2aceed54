package io.elysion.realtime.command.elysion;

import io.elysion.realtime.command.session.RefusedUpdates;
import io.elysion.realtime.command.session.Verdict;
import io.elysion.realtime.shared.crdt.Change;

/**
 * The limit on one change, for one editor's socket. Sync step 2 is spared, because it gathers many changes, unless it
 * only brings a refused one by another way.
 *
 * @param wasJustRefused whether this person's change to this board was too large a moment ago
 * @param remember notes that it is so now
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
