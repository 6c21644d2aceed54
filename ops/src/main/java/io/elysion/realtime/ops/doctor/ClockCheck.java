package io.elysion.realtime.ops.doctor;

import io.elysion.realtime.shared.backend.BackendResponse;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redis.ScriptReply;
import io.elysion.realtime.shared.runtime.Futures;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Compares this machine's clock with those of the servers that it talks to. Tokens allow a difference of 5 s. */
public record ClockCheck(InstantSource time, Consumer<Finding> report) {
    private static final Duration NOTABLE = Duration.ofSeconds(2);
    private static final Duration REFUSES_TOKENS = Duration.ofSeconds(5);

    void compareWith(Redis redis) {
        Instant asked = time.instant();
        ScriptReply now = new ScriptReply(Futures.await(redis.call(commands -> commands.time())));
        Instant theirs = Instant.ofEpochSecond(now.number(0), now.number(1) * 1000);
        compare("Redis's", asked, theirs, theirs);
    }

    public void compareWith(BackendResponse answer, Instant asked) {
        try {
            Instant second = DateTimeFormatter.RFC_1123_DATE_TIME.parse(
                    answer.headers().firstValue("Date").orElse(""), Instant::from);
            compare("the backend's", asked, second, second.plusSeconds(1));
        } catch (DateTimeParseException e) {
            report.accept(Check.CLOCK.skipped("The backend's answer has no date."));
        }
    }

    /** Counts only the difference that a slow answer cannot explain. */
    private void compare(String whose, Instant asked, Instant earliest, Instant latest) {
        Duration ahead = Duration.between(latest, asked);
        Duration behind = Duration.between(time.instant(), earliest);
        Duration difference = Collections.max(List.of(ahead, behind));
        if (difference.compareTo(NOTABLE) < 0) {
            report.accept(Check.CLOCK.ok("Agrees with " + whose + "."));
            return;
        }
        String message = "This machine's clock is " + difference.toSeconds() + " s "
                + (ahead.isPositive() ? "ahead of " : "behind ") + whose + ", and tokens allow "
                + REFUSES_TOKENS.toSeconds() + " s: synchronise both with NTP.";
        report.accept(
                difference.compareTo(REFUSES_TOKENS) < 0 ? Check.CLOCK.warning(message) : Check.CLOCK.failed(message));
    }
}
