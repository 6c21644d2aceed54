package io.elysion.realtime.ops.cli;

import io.elysion.realtime.ops.console.OperatorTokens;
import io.elysion.realtime.ops.dev.DevFolder;
import io.elysion.realtime.ops.settings.ConsoleSettings;
import io.elysion.realtime.ops.settings.DocumentSettings;
import io.elysion.realtime.ops.settings.Durations;
import io.elysion.realtime.ops.settings.Secret;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

@Command(
        name = "token",
        description = {
            "Print a token that opens one board or document, or the console.",
            "It is signed with WS_TOKEN_SECRET or, if that is not set, with the secret of `elysion dev`."
        },
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class TokenCommand implements Runnable {

    @ParentCommand
    private Elysion elysion;

    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "BOARD",
            arity = "0..1",
            defaultValue = "",
            description = "The board's id, or the document's name.")
    private String board;

    @Option(
            names = "--ops",
            description = "An operator's token, for the console and its API. OPS_TOKEN_SECRET signs it, if set.")
    private boolean forOperator;

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            defaultValue = "editor",
            description = "One of ${COMPLETION-CANDIDATES} (default: ${DEFAULT-VALUE}).")
    private BoardToken.Access role;

    @Option(
            names = "--user",
            paramLabel = "USER",
            defaultValue = "dev",
            description = "Who the edits are logged under (default: ${DEFAULT-VALUE}).")
    private String user;

    @Option(
            names = "--ttl",
            paramLabel = "TIME",
            defaultValue = "1h",
            converter = Lifetime.class,
            description = "How long it opens connections, such as 90s, 15m, 12h or 7d (default: ${DEFAULT-VALUE}).")
    private Duration lifetime;

    @Option(
            names = "--single-use",
            description = "Admit only one connection. The stock y-websocket client cannot reconnect with such a token.")
    private boolean singleUse;

    @Override
    public void run() {
        if (user.isBlank() || (board.isEmpty() && !forOperator)) {
            throw new ParameterException(spec.commandLine(), "BOARD and USER must not be empty.");
        }
        Map<String, String> environment = elysion.environment();
        spec.commandLine().getOut().println(forOperator ? operatorToken(environment) : boardToken(environment));
    }

    private String boardToken(Map<String, String> environment) {
        Secret secret = DocumentSettings.tokenSecret(environment).orElseGet(() -> devSecret(environment));
        return new BoardToken(board, user, role, lifetime, singleUse).sign(secret);
    }

    private String operatorToken(Map<String, String> environment) {
        if (!board.isEmpty() || singleUse || spec.commandLine().getParseResult().hasMatchedOption("--role")) {
            throw new ParameterException(
                    spec.commandLine(), "--ops is for all boards, and takes only --user and --ttl.");
        }
        Secret secret = ConsoleSettings.tokenSecret(environment)
                .orElseGet(() -> ConsoleSettings.derivedFrom(devSecret(environment)));
        return new OperatorTokens(secret).issue(user, lifetime);
    }

    private Secret devSecret(Map<String, String> environment) {
        Secret secret = DevFolder.of(environment).secret(DocumentSettings.TOKEN_SECRET);
        spec.commandLine().getErr().println("WS_TOKEN_SECRET is not set, so this token is for `elysion dev`.");
        return secret;
    }

    static final class Lifetime implements ITypeConverter<Duration> {

        @Override
        public Duration convert(String text) {
            try {
                return Durations.parse(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException("it " + e.getMessage());
            }
        }
    }
}
