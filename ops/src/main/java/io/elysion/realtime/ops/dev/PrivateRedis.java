package io.elysion.realtime.ops.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.ops.settings.Secret;
import io.elysion.realtime.ops.settings.StartRefusedException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A {@code redis-server} child on a free loopback port, with a password and an append-only file. */
final class PrivateRedis {

    /**
     * Ctrl-C goes to the whole process group, and Redis must outlive the node's last save. Job control (set -m) gives
     * it a group of its own. It is ended when this script's input closes, which also happens when Java is killed.
     */
    private static final String SUPERVISOR = """
            trap '' INT TERM HUP
            set -m
            redis-server "$1" & redis=$!
            { read -r; kill $redis; } & watcher=$!
            set +m
            disown $watcher
            wait $redis
            kill -KILL $watcher 2>/dev/null
            """;

    private static final String CONFIG = "redis.conf";
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final Duration POLL = Duration.ofMillis(20);

    private final Path folder;
    private final Path config;
    private final Secret password;
    private final int port;
    private @Nullable Process supervisor;

    PrivateRedis(Path folder, Secret password) throws IOException {
        this.folder = folder;
        this.config = folder.resolve(CONFIG);
        this.password = password;
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            this.port = probe.getLocalPort();
        }
    }

    String url() {
        return url(password, port);
    }

    /** Where the server that was last started in a folder listens. */
    static Optional<String> lastUrl(Path folder, Secret password) {
        try {
            return Files.readAllLines(folder.resolve(CONFIG)).stream()
                    .filter(line -> line.matches("port \\d+"))
                    .map(line -> url(password, Integer.parseInt(line.substring("port ".length()))))
                    .findFirst();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static String url(Secret password, int port) {
        return "redis://:" + password.value() + "@" + DevStack.HOST + ":" + port;
    }

    void start() throws IOException, InterruptedException {
        endLeftover();
        // The password goes in a file, because every local user can read a command line.
        Files.write(
                config,
                List.of(
                        "bind " + DevStack.HOST,
                        "port " + port,
                        "requirepass " + password.value(),
                        "appendonly yes",
                        "save \"\"",
                        "maxmemory-policy noeviction",
                        "pidfile redis.pid",
                        "set-proc-title no"));
        Path log = folder.resolve("redis.log");
        Process process = new ProcessBuilder("bash", "-c", SUPERVISOR, "elysion-dev", config.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        supervisor = process;
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        while (!new String(Files.readAllBytes(log), UTF_8).contains("Ready to accept connections")) {
            if (process.waitFor(POLL.toMillis(), TimeUnit.MILLISECONDS) || System.nanoTime() - deadline > 0) {
                throw new StartRefusedException("redis-server did not start. The reason is in " + log + ".");
            }
        }
    }

    /** Returns once Redis has written its file and ended. */
    void stop() throws IOException {
        if (supervisor != null) {
            supervisor.getOutputStream().close();
            supervisor.onExit().orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
        }
    }

    /** Two servers must never write one append-only file. */
    private void endLeftover() throws IOException, InterruptedException {
        Optional<ProcessHandle> leftover = lastPid().flatMap(ProcessHandle::of).filter(this::runsOurConfig);
        leftover.ifPresent(ProcessHandle::destroy);
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        while (leftover.filter(this::runsOurConfig).isPresent()) {
            if (System.nanoTime() - deadline > 0) {
                throw new StartRefusedException("The redis-server of an earlier run does not end. Its process id is "
                        + leftover.get().pid() + ".");
            }
            Thread.sleep(POLL);
        }
    }

    private Optional<Long> lastPid() throws IOException {
        try {
            return Optional.of(
                    Long.parseLong(Files.readString(folder.resolve("redis.pid")).strip()));
        } catch (NoSuchFileException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    /** A process id may have gone to another program since. */
    private boolean runsOurConfig(ProcessHandle process) {
        return process.info().commandLine().orElse("").endsWith(" " + config);
    }
}
