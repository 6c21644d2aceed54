package io.elysion.realtime.command.socket;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hides a request's path and query from Jetty's upgrade. Jetty throws on characters that browsers send unescaped, such
 * as {@code |}, and would keep a token in the query in memory for the life of the socket.
 */
final class WithoutAddress extends HttpServletRequestWrapper {

    WithoutAddress(HttpServletRequest request) {
        super(request);
    }

    @Override
    public String getRequestURI() {
        return "/";
    }

    @Override
    public @Nullable String getQueryString() {
        return null;
    }

    @Override
    public Map<String, String[]> getParameterMap() {
        return Map.of();
    }
}
