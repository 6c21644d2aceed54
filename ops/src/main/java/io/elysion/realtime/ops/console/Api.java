package io.elysion.realtime.ops.console;

import io.elysion.realtime.command.token.Bearer;
import io.elysion.realtime.ops.inspect.RefusedException;
import io.elysion.realtime.projection.history.HistoryException;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.limit.NoMemoryException;
import io.elysion.realtime.shared.log.RedisUnavailableException;
import io.elysion.realtime.shared.log.SaveWait;
import io.elysion.realtime.shared.port.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks the operator's token, and finds the route. */
final class Api {
    static final String PREFIX = "/api/";
    private static final Logger LOG = LoggerFactory.getLogger(Api.class);

    private record Route(Function<Call, Object> answer, List<String> parameters) {}

    private final OperatorTokens tokens;
    private final Map<String, Route> routes;

    Api(
            OperatorTokens tokens,
            FleetView fleet,
            Trend trend,
            BoardList list,
            StoredBoards stored,
            BoardDesk desk,
            BoardOrders orders,
            HistoryDesk history) {
        this.tokens = tokens;
        this.routes = Map.ofEntries(
                route("GET fleet", call -> fleet.now()),
                route("POST fleet/forget", call -> fleet.forget(call.text("node")), "node"),
                route(
                        "GET trend",
                        call -> trend.last(Duration.ofMinutes(call.number("minutes", 15, 1, 60))),
                        "minutes"),
                route(
                        "GET boards",
                        call -> list.page(
                                call.text("q"),
                                call.number("offset", 0, 0, Integer.MAX_VALUE),
                                call.number("limit", 50, 1, 500)),
                        "q",
                        "offset",
                        "limit"),
                route("GET boards/named", call -> stored.named(call.text("name")), "name"),
                route("GET board", call -> desk.describe(call.board()), "board"),
                route("POST board/save", call -> orders.save(call.board()), "board"),
                route("POST board/compact", call -> orders.compactWhenIdle(call.board()), "board"),
                route("POST board/disconnect", call -> orders.disconnectEveryone(call.board()), "board"),
                route("GET history", history::extent, "board"),
                route("GET history/changes", history::changes, "board", "from", "to", "q"),
                route("GET history/state", history::state, "board", "at", "format"),
                route("GET history/restore", history::previewRestore, "board", "at", "root"),
                route("POST history/restore", history::restore, "board", "at", "root"));
    }

    private static Map.Entry<String, Route> route(String name, Function<Call, Object> answer, String... parameters) {
        return Map.entry(name, new Route(answer, List.of(parameters)));
    }

    Object answer(Request request, String path) {
        String operator = Optional.ofNullable(
                        Bearer.tokenOf(request.getHeaders().get(HttpHeader.AUTHORIZATION)))
                .flatMap(tokens::operatorOf)
                .orElseThrow(() -> new Refusal(
                        HttpStatus.UNAUTHORIZED_401, "This needs a valid token from `elysion token --ops`"));
        String name = request.getMethod() + " " + path.substring(PREFIX.length());
        Route route = routes.get(name);
        if (route == null) {
            throw new Refusal(HttpStatus.NOT_FOUND_404, "No such route");
        }
        Call call =
                new Call(new Author(operator, UUID.randomUUID().toString()), Parameters.of(request, route.parameters));
        try (Author.Scope scope = call.operator().inLogs()) {
            if (request.getMethod().equals("POST")) {
                boolean isAboutBoard = route.parameters.contains("board");
                LOG.atInfo()
                        .addKeyValue("route", path)
                        .addKeyValue(
                                isAboutBoard ? "boardId" : "node",
                                isAboutBoard ? call.board().name() : call.text("node"))
                        .log("An operator gave an order");
            }
            return route.answer.apply(call);
        } catch (HistoryException e) {
            throw new Refusal(
                    e.kind() == HistoryException.Kind.MISSING ? HttpStatus.NOT_FOUND_404 : HttpStatus.CONFLICT_409,
                    String.valueOf(e.getMessage()));
        } catch (NoMemoryException e) {
            throw new Refusal(
                    HttpStatus.SERVICE_UNAVAILABLE_503,
                    "This node has no memory to spare for a copy of the board. Use `elysion history` instead.");
        } catch (RefusedException e) {
            throw new Refusal(HttpStatus.CONFLICT_409, String.valueOf(e.getMessage()));
        } catch (RedisUnavailableException | StoreException | SaveWait.NotSavedException e) {
            throw new Refusal(HttpStatus.SERVICE_UNAVAILABLE_503, String.valueOf(e.getMessage()));
        }
    }
}
