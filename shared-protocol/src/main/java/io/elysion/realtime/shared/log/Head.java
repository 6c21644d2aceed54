package io.elysion.realtime.shared.log;

import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.redis.Reply;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What Redis knows of a board besides its entries.
 *
 * @param generation empty until the board is rebuilt
 * @param saved the store holds every entry up to here
 * @param version the store's version whose content, with the entries after {@code saved}, makes the board
 * @param bytes of all updates ever appended; {@code savedBytes} is what it was at {@code saved}
 * @param cause who made the newest change, so that a save can be followed back to them
 * @param failures saves that failed since the last one that worked
 * @param discard changes whenever the store refuses the board's state: every replica from before must go
 * @param isMissing the store has stopped finding the board, and has not found it since
 * @param compactionWanted a large board was unloaded
 * @param compactionAsked an operator wants it rebuilt, whatever its size
 * @param damage set when something that is not ours is found in the stream
 * @param readAt by Redis's clock, like every time here
 */
public record Head(
        String generation,
        Start start,
        Position last,
        Position saved,
        long version,
        long bytes,
        long savedBytes,
        @Nullable Instant savedAt,
        @Nullable Instant unsavedSince,
        Author cause,
        int failures,
        @Nullable String error,
        String discard,
        boolean deleted,
        boolean isMissing,
        boolean compactionWanted,
        boolean compactionAsked,
        @Nullable Seal seal,
        @Nullable String damage,
        Instant readAt) {

    /** Where this log began, and why: {@code opened}, {@code rebuilt}, or a {@link LogLifecycle.Cause}. */
    public record Start(long number, String cause, Instant at) {

        public boolean isRebuild() {
            return cause.equals("rebuilt");
        }
    }

    /** A rebuild is being saved under this generation. After {@code until}, whoever finds the seal settles it. */
    public record Seal(String generation, Instant until) {}

    /** Whether the log takes appends and, as far as the head can tell, still has the position. */
    public boolean isOpenAfter(Position position) {
        return seal == null && damage == null && (last.number() > position.number() || last.equals(position));
    }

    public long unsavedEntries() {
        return last.number() - saved.number();
    }

    public long unsavedBytes() {
        return bytes - savedBytes;
    }

    /** Reads what the scripts' {@code snapshot()} returns. */
    static Optional<Head> parse(Reply snapshot) {
        Map<String, String> fields = snapshot.array(1).fields();
        if (fields.isEmpty()) {
            return Optional.empty();
        }
        if (!"1".equals(fields.get("v"))) {
            throw new IllegalStateException("The board's log was written by a newer release");
        }
        Function<String, String> text = name -> fields.getOrDefault(name, "");
        Function<String, Long> number = name -> Long.valueOf(fields.getOrDefault(name, "0"));
        Instant sealedUntil = instant(number.apply("sealedUntil"));
        return Optional.of(new Head(
                text.apply("generation"),
                new Start(
                        number.apply("start"),
                        text.apply("startCause"),
                        Instant.ofEpochMilli(number.apply("startedAt"))),
                new Position(number.apply("last"), text.apply("lastAppend")),
                new Position(number.apply("saved"), text.apply("savedAppend")),
                number.apply("version"),
                number.apply("bytes"),
                number.apply("savedBytes"),
                instant(number.apply("savedAt")),
                instant(number.apply("unsavedSince")),
                new Author(unlessEmpty(text.apply("user")), unlessEmpty(text.apply("request"))),
                number.apply("failures").intValue(),
                fields.get("error"),
                text.apply("discard"),
                fields.containsKey("deleted"),
                fields.containsKey("missingSince"),
                fields.containsKey("compact"),
                fields.containsKey("compactAsked"),
                sealedUntil == null ? null : new Seal(text.apply("seal"), sealedUntil),
                fields.get("damage"),
                Instant.ofEpochMilli(snapshot.number(0))));
    }

    static @Nullable Instant instant(long millis) {
        return millis == 0 ? null : Instant.ofEpochMilli(millis);
    }

    static @Nullable String unlessEmpty(String text) {
        return text.isEmpty() ? null : text;
    }
}
