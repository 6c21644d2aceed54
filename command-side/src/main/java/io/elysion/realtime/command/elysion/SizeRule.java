package io.elysion.realtime.command.elysion;

import io.elysion.realtime.command.session.RefusedUpdates;
import io.elysion.realtime.command.session.Verdict;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.limit.RareWarning;
import java.util.function.BooleanSupplier;
import org.slf4j.LoggerFactory;

/**
 * The limit on the size of one change, for one editor's socket. A sync reply may be larger, because it holds many
 * changes. It is refused only if one of its writes is too large, or if it brings a change that was just refused.
 *
 * @param wasJustRefused whether this person's change to this board was too large a moment ago
 * @param remember records that a change was refused now
 */
record SizeRule(int maxUpdateBytes, RefusedUpdates refused, BooleanSupplier wasJustRefused, Runnable remember) {

    private static final RareWarning REFUSED = new RareWarning(LoggerFactory.getLogger(SizeRule.class));

    Verdict refuse() {
        REFUSED.next()
                .addKeyValue("reason", "MAX_UPDATE_BYTES allows " + maxUpdateBytes + " bytes")
                .log("An edit was refused");
        refused.tooLarge().increment();
        remember.run();
        return ElysionClose.TOO_LARGE.verdict();
    }

    Verdict judgeSyncReply(Change change) {
        boolean tooLarge = change.newBytes() > maxUpdateBytes
                && (wasJustRefused.getAsBoolean()
                        || change.writes().stream().anyMatch(write -> write.encodedBytes() > maxUpdateBytes));
        return tooLarge ? refuse() : Verdict.ACCEPT;
    }
}
