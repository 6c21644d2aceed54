package io.elysion.realtime.shared.log;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A place in a board's log. Redis can lose its newest writes and then reuse their numbers, so a number alone does not
 * say that two nodes mean the same entry.
 *
 * @param append the random id of the append that made the entry, or of the start of the log
 */
public record Position(long number, String append) {

    public static String newAppendId() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
