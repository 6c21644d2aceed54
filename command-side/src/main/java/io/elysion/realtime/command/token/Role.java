package io.elysion.realtime.command.token;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A user's rights on one board. */
public enum Role {
    OWNER,
    EDITOR,
    VIEWER;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** Null for anything but a role's {@link #label}. */
    public static @Nullable Role of(@Nullable Object label) {
        return Arrays.stream(values())
                .filter(role -> role.label.equals(label))
                .findFirst()
                .orElse(null);
    }

    public String label() {
        return label;
    }

    public boolean mayEdit() {
        return this != VIEWER;
    }
}
