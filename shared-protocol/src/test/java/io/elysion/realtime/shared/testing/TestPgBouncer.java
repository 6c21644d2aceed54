package io.elysion.realtime.shared.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** PgBouncer in transaction mode. It offers TLS, under a certificate of its own that names only {@code localhost}. */
public final class TestPgBouncer implements AutoCloseable {
    /** Debian keeps the program off the PATH of ordinary users. */
    private static final Path DEBIAN = Path.of("/usr/sbin/pgbouncer");

    private final Path directory = Files.createTempDirectory("elysion-pgbouncer");
    private final int port = Programs.freePort();
    private final URI server;
    private final Runnable stop;

    /** Returns once it listens. Each database gets this many connections to the server, which take turns. */
    public TestPgBouncer(TestPostgres postgres, int serverConnections) throws IOException {
        server = URI.create(postgres.url());
        configure(serverConnections);
        List<String> command = new ArrayList<>(List.of(Files.exists(DEBIAN) ? DEBIAN.toString() : "pgbouncer"));
        if ("root".equals(System.getProperty("user.name"))) {
            command.add("--user=nobody");
        }
        command.add("pgbouncer.ini");
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        stop = Programs.atTheLatestOnExit(() -> {
            process.destroyForcibly().onExit().join();
            Programs.delete(directory);
        });
        awaitStart(process.inputReader(UTF_8));
    }

    private void configure(int serverConnections) throws IOException {
        Programs.run(
                directory,
                List.of(("openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost"
                                + " -addext subjectAltName=DNS:localhost -keyout key.pem -out certificate.pem")
                        .split(" ", -1)));
        Files.writeString(directory.resolve("users"), "\"postgres\" \"" + TestPostgres.PASSWORD + "\"\n");
        Files.writeString(directory.resolve("pgbouncer.ini"), """
                [databases]
                * = host=%s port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = users
                pool_mode = transaction
                default_pool_size = %d
                server_round_robin = 1
                client_tls_sslmode = allow
                client_tls_key_file = key.pem
                client_tls_cert_file = certificate.pem
                log_connections = 0
                log_disconnections = 0
                """.formatted(
                        server.getHost(), server.getPort(), port, serverConnections));
        // PgBouncer refuses to run as root, and the user that it changes to must read these.
        for (String name : List.of(".", "users", "key.pem", "certificate.pem", "pgbouncer.ini")) {
            Files.setPosixFilePermissions(directory.resolve(name), PosixFilePermissions.fromString("rwxr-xr-x"));
        }
    }

    private static void awaitStart(BufferedReader log) throws IOException {
        StringBuilder lines = new StringBuilder();
        for (String line = log.readLine(); line != null; line = log.readLine()) {
            if (line.contains("process up")) {
                return;
            }
            lines.append('\n').append(line);
        }
        throw new IOException("PgBouncer did not start:" + lines);
    }

    /** A value for {@code DATABASE_URL}, with {@code localhost} as its host. */
    public String url(String database) {
        return "postgres://" + server.getRawUserInfo() + "@localhost:" + port + "/" + database;
    }

    public Path certificate() {
        return directory.resolve("certificate.pem");
    }

    @Override
    public void close() {
        stop.run();
    }
}
