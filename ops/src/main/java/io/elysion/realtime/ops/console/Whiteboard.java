package io.elysion.realtime.ops.console;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.eclipse.jetty.http.HttpStatus;

/**
 * What the whiteboard of {@code dev} needs in place of Elysion's BFF.
 *
 * @param server the public port, as {@code ws://host:port}
 * @param tokens makes a token from a board's name and a user
 */
public record Whiteboard(String server, BiFunction<String, String, String> tokens) {
    record Ticket(String server, String token) {}

    /** Any site can make a browser post here, and can point a name of its own at the loopback address. */
    Ticket ticketFor(HttpServletRequest request) {
        String host = String.valueOf(request.getHeader("Host"));
        if (!host.matches("(127\\.0\\.0\\.1|localhost)(:[0-9]+)?")
                || !("http://" + host).equals(request.getHeader("Origin"))) {
            throw new Refusal(HttpStatus.FORBIDDEN_403, "Only the whiteboard's own page gets tokens");
        }
        Parameters.requireOnly(List.of("board", "user"), request);
        String board = Objects.toString(request.getParameter("board"), "");
        String user = Objects.toString(request.getParameter("user"), "");
        if (board.isEmpty() || user.isBlank()) {
            throw Parameters.badRequest("board and user must not be empty");
        }
        return new Ticket(server, tokens.apply(board, user));
    }
}
