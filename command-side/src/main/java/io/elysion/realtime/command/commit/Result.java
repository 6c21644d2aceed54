package io.elysion.realtime.command.commit;

import io.elysion.realtime.shared.log.Edit;
import java.util.ArrayList;
import java.util.List;

/**
 * What an operation on a board comes to. The operation sends nothing itself: the {@link Committer} does.
 *
 * @param edits what the document has taken, for the log
 */
public record Result(List<Edit> edits, List<Reply> replies) {
    public static final Result NOTHING = of();

    public static Result of(Reply... replies) {
        return new Result(List.of(), List.of(replies));
    }

    public Result and(Reply last) {
        List<Reply> all = new ArrayList<>(replies);
        all.add(last);
        return new Result(edits, all);
    }
}
