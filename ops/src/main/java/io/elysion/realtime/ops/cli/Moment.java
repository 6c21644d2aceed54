package io.elysion.realtime.ops.cli;

import io.elysion.realtime.ops.settings.Durations;
import io.elysion.realtime.projection.inspect.Timeline;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import picocli.CommandLine.TypeConversionException;

/** A position as an operator names it: by an entry's number, or by a time. */
sealed interface Moment {
    String HELP = "An entry's number, a time such as 2026-03-01T09:30:00Z or '2026-03-01 09:30', '10m ago', or now.";

    record Numbered(long position) implements Moment {}

    record Timed(Instant time) implements Moment {}

    record Now() implements Moment {}

    /** Throws if history cannot tell. */
    default long on(Timeline timeline) {
        return switch (this) {
            case Numbered numbered -> numbered.position();
            case Timed timed -> timeline.positionAt(timed.time());
            case Now now -> timeline.now();
        };
    }

    /** The first entry of a range that starts here. */
    default long asStart(Timeline timeline) {
        return switch (this) {
            case Numbered numbered -> numbered.position();
            case Timed timed -> timeline.lastPositionUntil(timed.time().minusMillis(1)) + 1;
            case Now now -> timeline.extent().last() + 1;
        };
    }

    /** The last entry of a range that ends here. */
    default long asEnd(Timeline timeline) {
        return switch (this) {
            case Numbered numbered -> numbered.position();
            case Timed timed -> timeline.lastPositionUntil(timed.time());
            case Now now -> timeline.extent().last();
        };
    }

    /** A time without an offset is in the given zone, as the tables print it. */
    static Moment parse(String text, Instant now, ZoneId zone) {
        String given = text.strip();
        try {
            if (given.matches("\\d{1,18}")) {
                return new Numbered(Long.parseLong(given));
            }
            if (given.equals("now")) {
                return new Now();
            }
            if (given.endsWith(" ago")) {
                return new Timed(now.minus(Durations.parse(
                        given.substring(0, given.length() - " ago".length()).replace(" ", ""))));
            }
            String iso = given.length() == "2026-03-01".length() ? given + "T00:00" : given.replace(' ', 'T');
            return new Timed(
                    switch (DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, Instant::from, LocalDateTime::from)) {
                        case LocalDateTime local -> local.atZone(zone).toInstant();
                        case TemporalAccessor instant -> Instant.from(instant);
                    });
        } catch (DateTimeException | IllegalArgumentException e) {
            throw new TypeConversionException("expected a position. " + HELP);
        }
    }
}
