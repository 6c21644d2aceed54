package io.elysion.realtime.ops.settings;

import java.util.regex.Pattern;

/** Recognises a reference that a shell or a platform should have replaced. As a key, anyone could guess it. */
final class Placeholders {

    /** ${NAME}, ${NAME:-default}, ${{ service.NAME }}, {{ .name }}, $(NAME), and $NAME as an address's password. */
    private static final Pattern ANYWHERE = Pattern.compile("\\$\\{[A-Za-z_][\\w.]*(?:[:?+-][^}]*)?}"
            + "|\\{\\{[\\w .:/|\"'-]+}}"
            + "|\\$\\([A-Z_][A-Z0-9_]*\\)"
            + "|:\\$[A-Z_][A-Z0-9_]+@");

    /** $NAME, %NAME%, $(command) and `command`. A random key may well hold one of these, but will not be one. */
    private static final Pattern WHOLE = Pattern.compile("\\$[A-Z_][A-Z0-9_]*|%[A-Z_][A-Z0-9_]*%|\\$\\(.+\\)|`.+`");

    private Placeholders() {}

    /** Returns the text, or refuses with a message that continues a name. */
    static String refuseIn(String text) {
        if (ANYWHERE.matcher(text).find() || WHOLE.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "holds a placeholder, such as ${NAME}, that nothing has expanded: give it the value itself");
        }
        return text;
    }
}
