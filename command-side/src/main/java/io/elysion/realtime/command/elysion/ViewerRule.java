package io.elysion.realtime.command.elysion;

import io.elysion.realtime.command.session.BoardView;
import io.elysion.realtime.command.session.Submission;
import io.elysion.realtime.command.session.Verdict;
import io.elysion.realtime.command.token.Grant;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Incomplete;
import io.elysion.realtime.shared.crdt.Write;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A viewer may change only the comments. One rule serves one socket.
 *
 * <p>A refused write leaves a gap in its client's clocks, so no later write of that copy can ever apply. When that costs
 * a comment, the socket is closed with the code on which the canvas starts a new copy.
 */
final class ViewerRule {
    private static final Logger log = LoggerFactory.getLogger(ViewerRule.class);
    private static final int TOLERATED_REFUSALS = 20;

    private final Grant grant;
    private final int maxUpdateBytes;
    private int refusals;
    private boolean droppedAWrite;
    private boolean droppedPartOfComments;

    ViewerRule(Grant grant, int maxUpdateBytes) {
        this.grant = grant;
        this.maxUpdateBytes = maxUpdateBytes;
    }

    Verdict refuseUnread() {
        return count(drop(false));
    }

    Verdict judge(Submission submission, BoardView board) {
        if (submission.inspection() instanceof Change change) {
            return judgeChange(change, submission.isSyncReply(), board);
        }
        if (submission.inspection() instanceof Incomplete incomplete && !board.mayLackEdits()) {
            return judgeGap(incomplete.placeableWrites());
        }
        return Verdict.ACCEPT;
    }

    private Verdict judgeChange(Change change, boolean isSyncReply, BoardView board) {
        UpdateScope scope = UpdateScope.of(change.writes(), change.deletions());
        boolean isAllowed = !scope.anythingElse()
                && change.newBytes() <= maxUpdateBytes
                && change.writers().stream().allMatch(client -> mayWriteAs(client, board));
        boolean lostRaceForMap =
                scope.commentsMap() && board.replica().kindAt(UpdateScope.SESSION, UpdateScope.COMMENTS) != null;
        if (isAllowed && !lostRaceForMap) {
            return Verdict.ACCEPT;
        }
        if (isAllowed) {
            // The viewer did nothing wrong, but its new map could replace the board's, and so delete all existing
            // threads.
            return scope.comments() ? ElysionClose.COMMENT_STUCK.verdict() : drop(true);
        }
        if (isSyncReply && board.mayLackEdits()) {
            // The reply may hold editors' changes that the server lost. The editors will send those again themselves.
            return Verdict.DROP;
        }
        if (isSyncReply && scope.comments()) {
            return ElysionClose.COMMENT_STUCK.verdict();
        }
        return count(drop(scope.comments()));
    }

    private boolean mayWriteAs(long client, BoardView board) {
        String owner = board.ownerOf(client);
        return owner == null || owner.equals(grant.user());
    }

    private Verdict judgeGap(List<Write> placeable) {
        if (!droppedAWrite) {
            // The board asks the client for what is missing, and that answer is judged like any other update.
            return count(Verdict.ACCEPT);
        }
        UpdateScope scope = UpdateScope.of(placeable, List.of());
        boolean isComment = placeable.isEmpty() ? droppedPartOfComments : !scope.anythingElse();
        return isComment ? ElysionClose.COMMENT_STUCK.verdict() : count(drop(scope.comments()));
    }

    private Verdict drop(boolean partOfComments) {
        droppedAWrite = true;
        droppedPartOfComments |= partOfComments;
        return Verdict.DROP;
    }

    private Verdict count(Verdict whileTolerated) {
        if (++refusals == 1) {
            log.atWarn().addKeyValue("boardId", grant.board()).log("A viewer's write was dropped");
        }
        return refusals > TOLERATED_REFUSALS ? ElysionClose.VIEWER_WRITES.verdict() : whileTolerated;
    }
}
