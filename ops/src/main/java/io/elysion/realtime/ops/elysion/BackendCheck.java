package io.elysion.realtime.ops.elysion;

import io.elysion.realtime.ops.doctor.Check;
import io.elysion.realtime.ops.doctor.ClockCheck;
import io.elysion.realtime.ops.doctor.Finding;
import io.elysion.realtime.ops.doctor.StoreCheck;
import io.elysion.realtime.ops.settings.StoreSettings;
import io.elysion.realtime.projection.elysion.HttpDocumentStore;
import io.elysion.realtime.shared.backend.BackendException;
import io.elysion.realtime.shared.backend.BackendHttp;
import io.elysion.realtime.shared.backend.BackendRequest;
import io.elysion.realtime.shared.backend.BackendResponse;
import io.elysion.realtime.shared.elysion.BackendClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/** Examines Elysion's document API. */
public record BackendCheck(StoreSettings.Http store) implements StoreCheck {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    @Override
    public Optional<String> examine(ClockCheck clock, Consumer<Finding> report) {
        try (BackendClient backend =
                        new BackendClient(store.backend(), store.secret().value(), clock.time());
                BackendHttp stranger = new BackendHttp(store.backend())) {
            // Any web server answers 404 for a board that does not exist. Only the backend asks for a token first.
            int withoutToken = stranger.send(load()).status();
            Instant asked = clock.time().instant();
            BackendResponse answer = backend.send(load());
            clock.compareWith(answer, asked);

            String identity = new HttpDocumentStore(backend).identity();
            report.accept(judge("The " + identity, withoutToken, answer.status()));
            return Optional.of(identity);
        } catch (BackendException e) {
            report.accept(Check.STORE.unreachable(
                    store.backend() + ": " + e.getMessage(),
                    "Check BUSINESS_BACKEND_URL, or set DATABASE_URL to store boards in SQL."));
            return Optional.empty();
        }
    }

    private static BackendRequest load() {
        return BackendRequest.get("internal", "boards", NO_BOARD, "document").timeout(TIMEOUT);
    }

    private static Finding judge(String api, int withoutToken, int withToken) {
        return switch (withToken) {
            case 200, 404, 410 ->
                withoutToken == 401 || withoutToken == 403
                        ? Check.STORE.ok(api + " accepts this node's token.")
                        : Check.STORE.failed(api
                                + " asks for no token, so it is not Elysion's backend: check BUSINESS_BACKEND_URL.");
            case 401, 403 ->
                Check.STORE.failed(api + " refuses this node's token: make INTERNAL_API_SECRET equal on both sides, and"
                        + " check the clocks.");
            default ->
                Check.STORE.failed(
                        api + " answered " + withToken + ": check BUSINESS_BACKEND_URL and the backend's log.");
        };
    }
}
