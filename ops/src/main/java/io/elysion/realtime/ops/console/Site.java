package io.elysion.realtime.ops.console;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/** Everything that the console's port answers. */
final class Site extends Handler.Abstract {
    private static final Logger LOG = LoggerFactory.getLogger(Site.class);

    private final Api api;
    private volatile @Nullable Whiteboard whiteboard;

    Site(Api api) {
        this.api = api;
    }

    void offer(Whiteboard whiteboard) {
        this.whiteboard = whiteboard;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        response.getHeaders()
                .put(HttpHeader.CACHE_CONTROL, "no-store")
                .put("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
                .put("Referrer-Policy", "same-origin")
                .put("X-Content-Type-Options", "nosniff");
        byte[] body;
        try {
            body = answer(request, response);
        } catch (Refusal refusal) {
            body = refusal.status == HttpStatus.NOT_FOUND_404 && isForPeople(request)
                    ? notFoundPage(response)
                    : error(refusal.status, String.valueOf(refusal.getMessage()), response);
        } catch (RuntimeException e) {
            if (e instanceof HttpException) {
                body = error(HttpStatus.BAD_REQUEST_400, "The address is malformed", response);
            } else {
                LOG.atError().setCause(e).log("Console request failed");
                body = error(HttpStatus.INTERNAL_SERVER_ERROR_500, "The request failed: see the node's log", response);
            }
        }
        response.write(true, ByteBuffer.wrap(body), callback);
        return true;
    }

    private byte[] answer(Request request, Response response) {
        String path = request.getHttpURI().getPath();
        if (path.startsWith(Api.PREFIX)) {
            return json(api.answer(request, path), response);
        }
        return switch (request.getMethod() + " " + path) {
            case "GET /", "GET /board" -> Pages.page("index.html", "'self'", response);
            case "GET /whiteboard" ->
                Pages.page("whiteboard.html", "'self' " + whiteboard().server(), response);
            case "POST /whiteboard/token" -> json(whiteboard().ticketFor(request), response);
            default -> Pages.asset(path, response);
        };
    }

    private static boolean isForPeople(Request request) {
        return request.getMethod().equals("GET")
                && !request.getHttpURI().getPath().startsWith(Api.PREFIX);
    }

    /** The console's own page says that it has no such address. */
    private static byte[] notFoundPage(Response response) {
        response.setStatus(HttpStatus.NOT_FOUND_404);
        return Pages.page("index.html", "'self'", response);
    }

    private Whiteboard whiteboard() {
        return Optional.ofNullable(whiteboard).orElseThrow(Pages::notFound);
    }

    private static byte[] error(int status, String message, Response response) {
        response.setStatus(status);
        if (status == HttpStatus.UNAUTHORIZED_401) {
            response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
        }
        return json(Map.of("error", message), response);
    }

    private static byte[] json(Object value, Response response) {
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/json");
        return JsonMapper.shared().writeValueAsBytes(value);
    }
}
