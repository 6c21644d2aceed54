package io.elysion.realtime.command.plain;

import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.http.CallRefusedException;
import io.elysion.realtime.command.http.HttpCalls;
import io.elysion.realtime.command.session.Outcome;
import io.elysion.realtime.command.session.RefusedUpdates;
import io.elysion.realtime.command.session.SessionPolicy;
import io.elysion.realtime.command.socket.ByteBudget;
import io.elysion.realtime.command.socket.Query;
import io.elysion.realtime.command.token.Bearer;
import io.elysion.realtime.command.token.BoardTokens;
import io.elysion.realtime.command.token.Grant;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.SharedMap;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.token.InvalidTokenException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import tools.jackson.databind.json.JsonMapper;

/** Lets a backend export, seed and edit a document over HTTP, by the same rules and through the same log as a socket. */
@Controller
public final class DocumentRoutes {
    private static final Duration DEADLINE = Duration.ofSeconds(30);
    private static final int CHUNK_BYTES = 64 * 1024;

    private final BoardTokens tokens;
    private final Function<String, BoardHandle> boards;
    private final ByteBudget budget;
    private final RefusedUpdates refused;
    private final RareWarning unauthorized = new RareWarning(LoggerFactory.getLogger(DocumentRoutes.class));

    public DocumentRoutes(
            BoardTokens tokens, Function<String, BoardHandle> boards, ByteBudget budget, RefusedUpdates refused) {
        this.tokens = tokens;
        this.boards = boards;
        this.budget = budget;
        this.refused = refused;
    }

    @GetMapping(DocumentName.ROUTE)
    void export(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Grant grant = authorize(request);
        boolean asJson = wantsJson(request);
        BoardHandle board = boards.apply(grant.board());
        byte[] body = asJson
                ? jsonOf(read(board, grant, Replica::content))
                : read(board, grant, Replica::state).bytes();
        try (BudgetReservation reservation = new BudgetReservation(budget)) {
            reservation.extendBy(body.length);
            response.setContentType(
                    asJson ? MediaType.APPLICATION_JSON_VALUE : MediaType.APPLICATION_OCTET_STREAM_VALUE);
            response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
            response.setContentLength(body.length);
            response.getOutputStream().write(body);
        }
    }

    @PostMapping(DocumentName.ROUTE)
    void apply(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Grant grant = authorize(request);
        BoardHandle board = boards.apply(grant.board());
        SessionPolicy caller = new PlainSessionPolicy(
                authorOf(grant),
                grant.role().mayEdit(),
                false,
                untilSaved -> refused.boardFull().increment());
        try (BudgetReservation reservation = new BudgetReservation(budget)) {
            byte[] update = bodyOf(request, reservation);
            response.setStatus(statusOf(HttpCalls.await(board, board.submit(caller, update), DEADLINE)));
        }
    }

    @ExceptionHandler
    void refuse(CallRefusedException refusal, HttpServletResponse response) throws IOException {
        refusal.writeTo(response);
    }

    private Grant authorize(HttpServletRequest request) {
        String name = DocumentName.of(request);
        if (name == null) {
            throw new CallRefusedException(400, PlainClose.BAD_NAME.text());
        }
        try {
            Grant grant = tokens.redeem(Bearer.tokenOf(request.getHeader(HttpHeaders.AUTHORIZATION)));
            if (!grant.board().equals(name)) {
                throw new CallRefusedException(403, PlainClose.WRONG_BOARD.text());
            }
            return grant;
        } catch (InvalidTokenException e) {
            unauthorized.next().addKeyValue("reason", e.fault().label()).log("Document call refused");
            throw new CallRefusedException(401, PlainClose.INVALID_TOKEN.text());
        }
    }

    private static <T> T read(BoardHandle board, Grant grant, Function<Replica, T> reader) {
        return HttpCalls.await(board, board.read(authorOf(grant), view -> reader.apply(view.replica())), DEADLINE);
    }

    private static byte[] jsonOf(Map<String, Content> roots) {
        return JsonMapper.shared().writeValueAsBytes(new SharedMap(roots).toJson());
    }

    private static Author authorOf(Grant grant) {
        return new Author(grant.user(), MDC.get("requestId"));
    }

    /**
     * The format is a query parameter. Common HTTP clients send {@code Accept: application/json} by default, and would
     * get JSON where they need an update.
     */
    private static boolean wantsJson(HttpServletRequest request) {
        return switch (Objects.requireNonNullElse(new Query(request).get("format"), "update")) {
            case "update" -> false;
            case "json" -> true;
            default -> throw new CallRefusedException(400, "format must be update or json");
        };
    }

    private byte[] bodyOf(HttpServletRequest request, BudgetReservation reservation) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        InputStream in = request.getInputStream();
        for (byte[] chunk = in.readNBytes(CHUNK_BYTES); chunk.length > 0; chunk = in.readNBytes(CHUNK_BYTES)) {
            if (body.size() + chunk.length > PlainEndpoint.MAX_MESSAGE_BYTES) {
                refused.tooLarge().increment();
                throw new CallRefusedException(413, PlainClose.TOO_LARGE.text());
            }
            reservation.extendBy(chunk.length);
            body.writeBytes(chunk);
        }
        return body.toByteArray();
    }

    private static int statusOf(Outcome outcome) {
        return switch (outcome) {
            case Outcome.Applied applied -> HttpServletResponse.SC_NO_CONTENT;
            case Outcome.NothingNew nothingNew -> HttpServletResponse.SC_NO_CONTENT;
            case Outcome.Rejected rejected ->
                throw new CallRefusedException(400, "Not a valid Yjs update: " + rejected.detail());
            case Outcome.Dropped dropped -> throw new CallRefusedException(403, "Viewers cannot change the document");
            case Outcome.Deferred deferred -> throw new CallRefusedException(503, "The update cannot be judged yet");
            case Outcome.HasGap gap ->
                throw new CallRefusedException(409, "The update depends on changes that the document does not have");
            case Outcome.BoardFull full ->
                throw new CallRefusedException(full.untilSaved() ? 503 : 413, PlainClose.FULL.text());
        };
    }
}
