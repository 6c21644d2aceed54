package io.elysion.realtime.command.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Ends an HTTP call with a status and one line of text, which quotes nothing that the caller sent. */
public final class CallRefusedException extends RuntimeException {
    private final int status;

    public CallRefusedException(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public void writeTo(HttpServletResponse response) throws IOException {
        response.setStatus(status);
        if (status == HttpServletResponse.SC_UNAUTHORIZED) {
            response.setHeader("WWW-Authenticate", "Bearer");
        }
        response.setContentType("text/plain;charset=utf-8");
        response.getOutputStream().write((getMessage() + "\n").getBytes(UTF_8));
    }
}
