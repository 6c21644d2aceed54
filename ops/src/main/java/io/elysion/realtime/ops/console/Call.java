package io.elysion.realtime.ops.console;

import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.util.Fields;

/** An operator's request. A board is named in the query, since its name may hold any characters. */
record Call(Author operator, Fields query) {
    String text(String name) {
        return Objects.toString(query.getValue(name), "");
    }

    /** Every value of a parameter that may be repeated. */
    Set<String> texts(String name) {
        return new LinkedHashSet<>(query.getValuesOrEmpty(name));
    }

    long number(String name, long standard, long min, long max) {
        return text(name).isEmpty() ? standard : number(name, min, max);
    }

    long number(String name, long min, long max) {
        long value = text(name).matches("[0-9]{1,18}") ? Long.parseLong(text(name)) : -1;
        if (value < min || value > max) {
            throw new Refusal(HttpStatus.BAD_REQUEST_400, name + " must be a whole number from " + min + " to " + max);
        }
        return value;
    }

    BoardId board() {
        try {
            return BoardId.parse(text("board"));
        } catch (IllegalArgumentException e) {
            throw new Refusal(HttpStatus.BAD_REQUEST_400, "board must look like yjs/demo, docs/notes or rooms/<uuid>");
        }
    }
}
