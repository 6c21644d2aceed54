package io.elysion.realtime.command.commit;

import io.elysion.realtime.shared.log.Edit;
import java.util.ArrayList;
import java.util.List;

/**
 * The edits and the replies that an operation on a board produces. The operation sends nothing itself: the {@link Committer} does.
 *
 * @param edits already applied to the document, and still to be logged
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
