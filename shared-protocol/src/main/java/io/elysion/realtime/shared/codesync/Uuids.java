package io.elysion.realtime.shared.codesync;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The ids of rooms and files, as CodeSync accepts them: versions 1 to 5. */
public final class Uuids {
    private static final Pattern SHAPE =
            Pattern.compile("[0-9a-f]{8}-[0-9a-f]{4}-[1-5][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}");

    private Uuids() {}

    /** In lower case, as the database writes it. */
    public static boolean isCanonical(String text) {
        return SHAPE.matcher(text).matches();
    }

    /** Nothing if the text is no such id in either case. */
    public static Optional<String> canonical(String text) {
        return Optional.of(text.toLowerCase(Locale.ROOT)).filter(Uuids::isCanonical);
    }
}
