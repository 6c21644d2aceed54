package io.elysion.realtime.command.codesync;

import io.elysion.realtime.command.socket.SocketProtocol;
import io.elysion.realtime.command.socket.Sockets;
import io.elysion.realtime.shared.codesync.RoomLayout;
import io.elysion.realtime.shared.codesync.Uuids;
import io.elysion.realtime.shared.limit.RareWarning;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/**
 * The WebSocket at {@code /rooms/<uuid>}. A request that CodeSync's app would never send gets an HTTP error, with no
 * upgrade.
 */
@Controller
public final class CodeSyncEndpoint {
    private static final RareWarning REFUSED = new RareWarning(LoggerFactory.getLogger(CodeSyncEndpoint.class));

    private static final String PATH = "/rooms/";
    private static final String PROTOCOL = "codesync-yjs-v1";

    private final Sockets sockets;
    private final SocketProtocol protocol;
    private final Set<String> allowedOrigins;
    private final Rooms rooms;

    public CodeSyncEndpoint(Sockets sockets, Set<String> allowedOrigins, Rooms rooms) {
        this.sockets = sockets;
        // The queue has room for a whole room in a sync reply, plus the echo of a whole room that the client sent.
        this.protocol = new SocketProtocol(
                RoomLayout.NAMESPACE,
                rooms.limits().syncReplyBytes(),
                2L * RoomLayout.MAX_STORED_BYTES + 2L * rooms.limits().payloadBytes(),
                CodeSyncClose::of);
        this.allowedOrigins = allowedOrigins;
        this.rooms = rooms;
    }

    @GetMapping(PATH + "**")
    void connect(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String path = request.getRequestURI();
        String room = path.startsWith(PATH) ? path.substring(PATH.length()) : "";
        List<String> offered = Collections.list(request.getHeaders("Sec-WebSocket-Protocol")).stream()
                .flatMap(header -> Arrays.stream(header.split(",", -1)))
                .map(String::strip)
                .toList();
        AccessToken token = AccessToken.among(offered).orElse(null);
        if (request.getHeader("Sec-WebSocket-Key") == null) {
            response.sendError(HttpServletResponse.SC_NOT_FOUND);
        } else if (!allowedOrigins.contains(Objects.requireNonNullElse(request.getHeader("Origin"), ""))) {
            refuse(response, HttpStatus.FORBIDDEN);
        } else if (!Uuids.isCanonical(room)) {
            refuse(response, HttpStatus.NOT_FOUND);
        } else if (token == null || !offered.contains(PROTOCOL)) {
            refuse(response, HttpStatus.UNAUTHORIZED);
        } else {
            sockets.upgrade(request, response, protocol, PROTOCOL, requestId -> rooms.admit(room, token, requestId));
        }
    }

    private static void refuse(HttpServletResponse response, HttpStatus status) throws IOException {
        REFUSED.next()
                .addKeyValue("status", status.value())
                .log("A request for a room has the wrong origin (403), path (404) or subprotocols (401)");
        response.setStatus(status.value());
        response.setContentType("text/plain");
        response.getOutputStream().print(status.getReasonPhrase() + "\n");
    }
}
