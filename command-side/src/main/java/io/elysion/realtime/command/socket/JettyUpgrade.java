package io.elysion.realtime.command.socket;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.Principal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletCoreRequest;
import org.eclipse.jetty.ee11.servlet.ServletCoreResponse;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Blocker;
import org.eclipse.jetty.websocket.core.Configuration;
import org.eclipse.jetty.websocket.core.server.Handshaker;
import org.eclipse.jetty.websocket.core.server.WebSocketNegotiator;
import org.eclipse.jetty.websocket.core.server.WebSocketServerComponents;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.http.server.ServletServerHttpResponse;
import org.springframework.web.socket.WebSocketExtension;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.handler.BinaryWebSocketHandler;
import org.springframework.web.socket.server.HandshakeFailureException;
import org.springframework.web.socket.server.HandshakeHandler;
import org.springframework.web.socket.server.RequestUpgradeStrategy;
import org.springframework.web.socket.server.support.DefaultHandshakeHandler;

/**
 * Upgrades a request to a WebSocket. Spring checks the handshake, and Jetty's core API then runs the socket.
 *
 * <p>The higher-level APIs do not bound memory. Spring's adapter copies each message whole, never pauses reading, and
 * blocks on sends. Jetty's public API keeps the HTTP request for the life of the socket.
 */
final class JettyUpgrade implements RequestUpgradeStrategy {
    private static final String NEGOTIATOR = "negotiator";
    private static final Handshaker JETTY = Handshaker.newInstance();
    private static final HandshakeHandler HANDSHAKE = new DefaultHandshakeHandler(new JettyUpgrade());
    private static final WebSocketHandler NEVER_CALLED = new BinaryWebSocketHandler();

    /** Jetty takes this buffer from a pool for each read, so an idle socket has none. */
    private static final int INPUT_BUFFER_BYTES = 16 * 1024;

    private JettyUpgrade() {}

    static void perform(
            HttpServletRequest request,
            HttpServletResponse response,
            @Nullable String subprotocol,
            JettyListener listener) {
        WebSocketNegotiator negotiator = (upgradeRequest, upgradeResponse, callback) -> {
            // permessage-deflate would cost a compressor for each socket, and a compression for each recipient.
            upgradeResponse.setExtensions(List.of());
            if (subprotocol != null) {
                upgradeResponse.setAcceptedSubProtocol(subprotocol);
            }
            return listener;
        };
        try (ServerHttpResponse answer = new ServletServerHttpResponse(response)) {
            HANDSHAKE.doHandshake(
                    new ServletServerHttpRequest(new WithoutAddress(request)),
                    answer,
                    NEVER_CALLED,
                    Map.of(NEGOTIATOR, negotiator));
        }
    }

    @Override
    public String[] getSupportedVersions() {
        return new String[] {"13"};
    }

    @Override
    public List<WebSocketExtension> getSupportedExtensions(ServerHttpRequest request) {
        return List.of();
    }

    @Override
    public void upgrade(
            ServerHttpRequest request,
            ServerHttpResponse response,
            @Nullable String protocol,
            List<WebSocketExtension> extensions,
            @Nullable Principal user,
            WebSocketHandler handler,
            Map<String, Object> attributes) {
        HttpServletRequest servletRequest = ((ServletServerHttpRequest) request).getServletRequest();
        HttpServletResponse servletResponse = ((ServletServerHttpResponse) response).getServletResponse();
        Request coreRequest = ServletCoreRequest.wrap(servletRequest);
        try (Blocker.Callback answered = Blocker.callback()) {
            if (JETTY.upgradeRequest(
                    (WebSocketNegotiator) requireNonNull(attributes.get(NEGOTIATOR)),
                    coreRequest,
                    ServletCoreResponse.wrap(coreRequest, servletResponse, false),
                    answered,
                    WebSocketServerComponents.getWebSocketComponents(
                            ServletContextHandler.getServletContextHandler(servletRequest.getServletContext())),
                    JettyUpgrade::configure)) {
                answered.block();
            } else {
                servletResponse.setStatus(HttpServletResponse.SC_BAD_REQUEST);
            }
        } catch (IOException e) {
            throw new HandshakeFailureException("The upgrade broke off", e);
        }
    }

    private static void configure(Configuration socket) {
        socket.setInputBufferSize(INPUT_BUFFER_BYTES);
        // Jetty's idle timeout is off, because our own writes reset it. Connection finds dead clients by pings.
        socket.setIdleTimeout(Duration.ZERO);
    }
}
