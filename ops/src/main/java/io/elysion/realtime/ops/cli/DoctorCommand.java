package io.elysion.realtime.ops.cli;

import io.elysion.realtime.ops.doctor.Doctor;
import io.elysion.realtime.ops.doctor.Finding;
import io.elysion.realtime.ops.doctor.Finding.Status;
import io.elysion.realtime.ops.logging.Logging;
import io.elysion.realtime.ops.node.OpenStores;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "doctor",
        description = {
            "Check the settings of `serve`, its secrets, Redis, the store and the clock, and say what to change.",
            "It changes nothing, and prints no secret."
        },
        footer =
                "%nExit codes: 0 nothing failed, 1 a check failed, 2 bad usage, 4 Redis or the store cannot be reached.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class DoctorCommand extends OperatorCommand {

    @ParentCommand
    private Elysion elysion;

    @Option(names = "--strict", description = "Exit with 1 after a warning too.")
    private boolean strict;

    @Override
    int run(Terminal terminal) {
        Logging.silenceLibraries();
        List<Finding> findings =
                Doctor.examine(elysion.environment(), Path.of(".env"), InstantSource.system(), OpenStores::checks);
        Table table = new Table(terminal, "CHECK", "STATUS", "FINDING");
        for (Finding finding : findings) {
            if (json) {
                terminal.json(Terminal.object()
                        .put("check", label(finding.check()))
                        .put("status", label(finding.status()))
                        .put("message", finding.message()));
            } else {
                table.add(label(finding.check()), label(finding.status()), finding.message());
            }
        }
        table.flush();
        return findings.stream()
                .map(Finding::status)
                .mapToInt(this::exitCode)
                .max()
                .orElse(Exit.OK);
    }

    private int exitCode(Status status) {
        return switch (status) {
            case OK, SKIPPED -> Exit.OK;
            case WARNING -> strict ? Exit.FAILED : Exit.OK;
            case FAILED -> Exit.FAILED;
            case UNREACHABLE -> Exit.UNREACHABLE;
        };
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
