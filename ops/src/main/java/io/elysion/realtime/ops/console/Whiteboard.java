package io.elysion.realtime.ops.console;

import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Fields;

/**
 * What the whiteboard of {@code dev} needs in place of Elysion's BFF.
 *
 * @param server the public port, as {@code ws://host:port}
 * @param tokens makes a token from a board's name and a user
 */
public record Whiteboard(String server, BiFunction<String, String, String> tokens) {
    record Ticket(String server, String token) {}

    /** Any site can make a browser post here, and can point a name of its own at the loopback address. */
    Ticket ticketFor(Request request) {
        String host = String.valueOf(request.getHeaders().get(HttpHeader.HOST));
        if (!host.matches("(127\\.0\\.0\\.1|localhost)(:[0-9]+)?")
                || !("http://" + host).equals(request.getHeaders().get(HttpHeader.ORIGIN))) {
            throw new Refusal(HttpStatus.FORBIDDEN_403, "Only the whiteboard's own page gets tokens");
        }
        Fields query = Parameters.of(request, List.of("board", "user"));
        String board = Objects.toString(query.getValue("board"), "");
        String user = Objects.toString(query.getValue("user"), "");
        if (board.isEmpty() || user.isBlank()) {
            throw new Refusal(HttpStatus.BAD_REQUEST_400, "board and user must not be empty");
        }
        return new Ticket(server, tokens.apply(board, user));
    }
}
