package io.elysion.realtime.ops.settings;

import io.github.cdimascio.dotenv.DotenvEntry;
import io.github.cdimascio.dotenv.DotenvException;
import io.github.cdimascio.dotenv.internal.DotenvParser;
import io.github.cdimascio.dotenv.internal.DotenvReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A {@code .env} file, which fills the variables that the process was not given. */
public final class DotEnv {

    /** The parser drops everything after an unclosed quote in silence. This last entry shows that it got through. */
    private static final String END = "end-of-file";

    /** Stands for a {@code #} that the parser would take for the start of a comment. It is no character of any text. */
    private static final String HIDDEN_HASH = "\uFFFF";

    /** To the parser, a value is unquoted too if its single quotes do not enclose all of it. */
    private static final Pattern UNQUOTED_ENTRY = Pattern.compile("[\\w.-]+\\s*=\\s*(?!'[^']*'\\s*(#|$))[^\\s\"]");

    private DotEnv() {}

    /** The process's variables, and those of {@code .env} in its working directory. */
    public static Map<String, String> environment() {
        return fill(System.getenv(), Path.of(".env"));
    }

    static Map<String, String> fill(Map<String, String> environment, Path file) {
        Map<String, String> filled = new HashMap<>();
        if (Files.isRegularFile(file)) {
            for (DotenvEntry entry : parse(lines(file))) {
                filled.put(
                        entry.getKey(),
                        entry.getValue().replaceFirst("^'(.*)'$", "$1").replace(HIDDEN_HASH, "#"));
            }
            if (filled.remove(END) == null) {
                throw new StartRefusedException(".env has a double quote that is never closed.");
            }
        }
        filled.putAll(environment);
        return filled;
    }

    /** The library knows neither a byte order mark, nor indentation, nor {@code export}. */
    private static List<String> lines(Path file) {
        try {
            return (Files.readString(file) + "\n" + END + "=")
                    .lines()
                    .map(line -> line.replaceFirst("^\uFEFF?\\s*(export\\s+)?", ""))
                    .map(DotEnv::hideHashesInValue)
                    .toList();
        } catch (IOException e) {
            throw new StartRefusedException(
                    ".env cannot be read. Check its permissions, and that it is saved as UTF-8.");
        }
    }

    /** As in shells and Compose, a comment after an unquoted value needs a space before it. */
    private static String hideHashesInValue(String line) {
        return UNQUOTED_ENTRY.matcher(line).lookingAt() ? line.replaceAll("(?<=\\S)#", HIDDEN_HASH) : line;
    }

    private static List<DotenvEntry> parse(List<String> lines) {
        DotenvReader reader = new DotenvReader("", "") {
            @Override
            public List<String> read() {
                return lines;
            }
        };
        try {
            return new DotenvParser(reader, true, true).parse();
        } catch (DotenvException e) {
            // Its message ends with the line, which may hold a secret.
            String message = String.valueOf(e.getMessage());
            long linesBefore = lines.stream()
                    .takeWhile(line -> line.isEmpty() || !message.endsWith(line))
                    .count();
            throw new StartRefusedException(
                    ".env, line " + (linesBefore + 1) + ": expected NAME=value, with every quote closed.");
        }
    }
}
