package io.elysion.realtime.command.elysion;

import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.socket.Admission;
import io.elysion.realtime.command.socket.Query;
import io.elysion.realtime.command.socket.SocketProtocol;
import io.elysion.realtime.command.socket.Sockets;
import io.elysion.realtime.command.token.BoardTokens;
import io.elysion.realtime.command.token.Grant;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.elysion.ElysionLayout;
import io.elysion.realtime.shared.token.InvalidTokenException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.function.Function;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/** {@code /yjs?board=…&token=…}. Nothing is loaded for a socket that is refused. */
@Controller
public final class ElysionEndpoint {

    private static final int MAX_BOARD_ID_LENGTH = 200;

    private final Sockets sockets;
    private final SocketProtocol protocol;
    private final BoardTokens tokens;
    private final Function<String, BoardHandle> boards;
    private final Membership membership;
    private final SizeLimits limits;

    public ElysionEndpoint(
            Sockets sockets,
            BoardTokens tokens,
            Function<String, BoardHandle> boards,
            Membership membership,
            SizeLimits limits) {
        this.sockets = sockets;
        this.protocol = new SocketProtocol(
                ElysionLayout.NAMESPACE,
                limits.policy().maxMessageBytes(),
                limits.policy().maxQueuedBytes(),
                ElysionClose::of);
        this.tokens = tokens;
        this.boards = boards;
        this.membership = membership;
        this.limits = limits;
    }

    @GetMapping("/yjs")
    void connect(HttpServletRequest request, HttpServletResponse response) {
        Query query = new Query(request);
        sockets.upgrade(request, response, protocol, null, requestId -> admit(query, requestId));
    }

    private Admission admit(Query query, String requestId) {
        String name = query.get("board");
        if (name == null || name.isEmpty()) {
            return new Admission.Refused(ElysionClose.MISSING_BOARD, null);
        }
        if (name.length() > MAX_BOARD_ID_LENGTH) {
            return new Admission.Refused(ElysionClose.BOARD_ID_TOO_LONG, null);
        }
        Grant grant;
        try {
            grant = tokens.redeem(query.get("token"));
        } catch (InvalidTokenException e) {
            return new Admission.Refused(ElysionClose.INVALID_TOKEN, e.fault().label(), name);
        }
        if (!grant.board().equals(name)) {
            return new Admission.Refused(ElysionClose.WRONG_BOARD, name);
        }
        BoardHandle board = boards.apply(name);
        Author author = new Author(grant.user(), requestId);
        ElysionSessionPolicy policy = new ElysionSessionPolicy(
                grant,
                author,
                query.get("generation"),
                "1".equals(query.get("status")),
                limits.ruleFor(board.id(), grant.user()));
        return new Admission.Admitted(board.id(), author, grant.role().label(), connection -> {
            membership.watch(board, policy, connection);
            return board.join(policy, connection);
        });
    }
}
