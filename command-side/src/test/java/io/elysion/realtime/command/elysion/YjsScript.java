package io.elysion.realtime.command.elysion;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs JavaScript with real Yjs as {@code Y}, from the packages that the engine's tests use. */
final class YjsScript {
    private static final Path PACKAGES = Path.of("../shared-protocol/src/test/js");

    private YjsScript() {}

    /** Returns the JSON that the script prints. */
    static JsonNode run(String script) {
        if (!Files.exists(PACKAGES.resolve("node_modules/yjs"))) {
            outputOf("npm", "ci", "--no-audit", "--no-fund");
        }
        return JsonMapper.shared()
                .readTree(outputOf("node", "--input-type=module", "-e", "import * as Y from 'yjs';\n" + script));
    }

    private static byte[] outputOf(String... command) {
        try {
            Process process = new ProcessBuilder(command)
                    .directory(PACKAGES.toFile())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            byte[] output = process.getInputStream().readAllBytes();
            assertThat(process.onExit().join().exitValue()).as(command[0]).isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
