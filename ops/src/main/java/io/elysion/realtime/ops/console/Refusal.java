package io.elysion.realtime.ops.console;

import org.eclipse.jetty.http.HttpStatus;

/** A request that is answered with this status and {@code {"error": message}}. */
final class Refusal extends RuntimeException {
    final int status;

    Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static Refusal notFound() {
        return new Refusal(HttpStatus.NOT_FOUND_404, "Not found");
    }
}
