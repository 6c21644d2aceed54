package io.elysion.realtime.command.socket;

import static io.elysion.realtime.command.socket.RawClient.BINARY;
import static io.elysion.realtime.command.socket.RawClient.CLOSE;
import static io.elysion.realtime.command.socket.RawClient.CONTINUATION;
import static io.elysion.realtime.command.socket.RawClient.PING;
import static io.elysion.realtime.command.socket.RawClient.PONG;
import static io.elysion.realtime.command.socket.RawClient.TEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.command.session.CloseReason;
import io.elysion.realtime.command.session.Session;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.testing.TestNamespaces;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.websocket.server.config.JettyWebSocketServletContainerInitializer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Real Jetty and real TCP, with a clock that the test moves. */
@Timeout(120)
class SocketsTest {
    private static final int MIB = 1 << 20;
    private static final Duration PING_INTERVAL = Duration.ofSeconds(15);
    private static final SocketLimits LIMITS = new SocketLimits(10, 100, 1024 * MIB);
    private static final Reason DONE = new Reason(1011, "done");

    private static final SocketProtocol PROTOCOL = new SocketProtocol(
            TestNamespaces.DOCS, 16 * MIB, 16 * MIB, cause -> new Reason(codeOf(cause), cause.name()));

    private record Reason(int code, String label) implements CloseReason {
        @Override
        public String name() {
            return label;
        }

        @Override
        public String text() {
            return label;
        }
    }

    private final AtomicLong clock = new AtomicLong();
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final Sockets sockets = new Sockets(
            MemoryBudget.unlimited().buffers(64 * MIB),
            MemoryBudget.unlimited().buffers(64 * MIB),
            LIMITS,
            PING_INTERVAL,
            clock::get,
            meters);
    private final Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    private final CompletableFuture<Admission> admission = new CompletableFuture<>();
    private final CompletableFuture<Connection> entered = new CompletableFuture<>();
    private final CompletableFuture<Void> left = new CompletableFuture<>();
    private final BlockingQueue<byte[]> received = new LinkedBlockingQueue<>();
    private RawClient client;

    @BeforeEach
    void start() throws Exception {
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(
                new HttpServlet() {
                    @Override
                    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
                        sockets.upgrade(request, response, PROTOCOL, "chosen", requestId -> admission.join());
                    }
                },
                "/");
        JettyWebSocketServletContainerInitializer.configure(context, null);
        server.setHandler(context);
        server.start();
        client = connect();
    }

    @AfterEach
    void stop() throws Exception {
        client.close();
        server.stop();
    }

    @Test
    void theHandshakeNamesTheProtocolsSubprotocolAndNoCompression() {
        assertThat(client.handshake)
                .startsWith("HTTP/1.1 101")
                .contains("Sec-WebSocket-Protocol: chosen\r\n")
                .doesNotContain("deflate");
    }

    @Test
    void messagesFromBeforeAdmissionAreHandledInOrderAlthoughTheClientHasClosed() throws IOException {
        for (byte n = 0; n < 50; n++) {
            client.send(BINARY, true, n);
        }
        client.send(CLOSE, true);
        assertThat(client.closeCode()).isEqualTo(1005);

        admit();
        left.join();
        assertThat(received)
                .extracting(message -> (int) message[0])
                .containsExactlyElementsOf(IntStream.range(0, 50).boxed().toList());
        await().until(() -> admitted() == 0 && closes("client") == 1);
    }

    @Test
    void aMessageOfTheMaximumSizeArrivesWholeAndOneMoreByteCloses() throws Exception {
        byte[] largest = new byte[16 * MIB];
        new Random(1).nextBytes(largest);
        admit();
        client.send(BINARY, true, largest);
        assertThat(Arrays.equals(received.take(), largest)).isTrue();

        client.send(BINARY, true, new byte[20 * MIB]);
        assertThat(client.closeCode()).isEqualTo(codeOf(CloseCause.MESSAGE_TOO_LARGE));
    }

    @Test
    void messagesOfEverySizeArriveWholeAndInOrder() throws IOException {
        Random random = new Random(1);
        List<byte[]> sent = new ArrayList<>();
        Connection connection = admit();
        for (int edge : new int[] {3, 126, 16 * 1024 - 4, 65_535, 2 * 65_535, 3}) {
            for (int size = edge - 3; size <= edge + 3; size++) {
                byte[] message = new byte[size];
                random.nextBytes(message);
                sent.add(message);
                connection.send(message);
            }
        }
        connection.flush();

        for (byte[] expected : sent) {
            RawClient.Frame frame = client.read();
            assertThat(frame.opcode()).isEqualTo(BINARY);
            ByteBuffer message = ByteBuffer.allocate(expected.length).put(frame.payload());
            while (!frame.last()) {
                frame = client.read();
                assertThat(frame.opcode()).isEqualTo(CONTINUATION);
                message.put(frame.payload());
            }
            assertThat(message.flip()).isEqualTo(ByteBuffer.wrap(expected));
        }
    }

    @Test
    void aPongRepeatsItsPingAndDoesNotWaitForADownload() throws IOException {
        Connection connection = admit();
        connection.send(new byte[64 * MIB]);
        connection.flush();
        client.send(PING, true, (byte) 7);
        client.send(BINARY, true, (byte) 1);
        await().until(() -> !received.isEmpty());

        RawClient.Frame frame = client.read();
        while (!frame.last()) {
            frame = client.read();
        }
        assertThat(frame.opcode()).isEqualTo(PONG);
        assertThat(frame.payload()).containsExactly(7);
    }

    @Test
    void aClientThatClosesDuringADownloadGetsItsAnswer() throws IOException {
        Connection connection = admit();
        connection.send(new byte[64 * MIB]);
        connection.flush();
        client.send(CLOSE, true, (byte) 0x03, (byte) 0xe8);
        assertThat(client.closeCode()).isEqualTo(1000);
    }

    @Test
    void aTextMessageCloses() throws IOException {
        admit();
        client.send(TEXT, true, (byte) 'a');
        assertThat(client.closeCode()).isEqualTo(codeOf(CloseCause.TEXT_MESSAGE));
    }

    @Test
    void anAdmissionThatThrowsLetsNobodyIn() throws IOException {
        admission.completeExceptionally(new IllegalStateException("expected by the test"));
        assertThat(client.closeCode()).isEqualTo(codeOf(CloseCause.ADMISSION_FAILED));
    }

    @Test
    void whatIsQueuedGoesOutBeforeAClose() throws IOException {
        Connection connection = admit();
        connection.send(new byte[12 * MIB]);
        connection.send(new byte[] {42});
        connection.close(DONE);
        connection.send(new byte[] {43});

        while (!client.read().last()) {}
        assertThat(client.read().payload()).containsExactly(42);
        assertThat(client.read().opcode()).isEqualTo(CLOSE);
    }

    @Test
    void aClientThatStopsReadingIsCutOffAtTheByteLimit() {
        Connection connection = admit();
        byte[] message = new byte[MIB];
        for (int n = 0; n < 100; n++) {
            connection.send(message);
        }
        pass(Duration.ofSeconds(7));

        left.join();
        await().until(() -> closes("TOO_SLOW") == 1);
    }

    @Test
    void aClientThatAnswersNoPingIsDroppedHoweverMuchWeWrite() throws Exception {
        Connection connection = admit();
        for (int round = 0; round < 4; round++) {
            pass(PING_INTERVAL);
            assertThat(client.read().opcode()).isEqualTo(PING);
            client.send(PONG, true);
            client.send(PING, true);
            assertThat(client.read().opcode()).isEqualTo(PONG);
        }
        assertThat(left).isNotDone();

        await().pollInSameThread().until(() -> {
            connection.send(new byte[1]);
            connection.flush();
            pass(PING_INTERVAL);
            return left.isDone();
        });
        await().until(() -> closes("no_pong") == 1);
    }

    @Test
    void aSlowDownloadIsNotDeadWhileItProgresses() throws IOException {
        Connection connection = admit();
        connection.send(new byte[96 * MIB]);
        for (int round = 0; round < 6; round++) {
            pass(PING_INTERVAL);
            for (int bytes = 0; bytes < 12 * MIB; ) {
                bytes += client.read().payload().length;
            }
        }
        assertThat(left).isNotDone();

        await().pollInSameThread().until(() -> {
            pass(PING_INTERVAL);
            return left.isDone();
        });
    }

    @Test
    void aHalfSentMessageIsGivenUpAlthoughItsClientIsAlive() throws IOException {
        admit();
        client.send(BINARY, false, (byte) 1);
        for (int round = 0; round < 2; round++) {
            client.send(CONTINUATION, false, (byte) 1);
            client.send(PING, true);
            while (client.read().opcode() != PONG) {}
            pass(PING_INTERVAL);
        }
        pass(Duration.ofSeconds(4));
        assertThat(client.closeCode()).isEqualTo(codeOf(CloseCause.TOO_SLOW));
    }

    @Test
    void aSocketEndsAtItsMaximumAge() throws IOException {
        admit().closeAfter(Duration.ofSeconds(5), DONE);
        pass(Duration.ofSeconds(5));
        assertThat(client.closeCode()).isEqualTo(DONE.code());
    }

    @Test
    void aSocketBeyondTheNodesLimitGets503() throws IOException {
        admit();
        List<RawClient> others = new ArrayList<>();
        while (others.size() < LIMITS.sockets() - 1) {
            others.add(connect());
        }
        await().until(() -> admitted() == LIMITS.sockets());
        try (RawClient late = connect()) {
            assertThat(late.handshake).startsWith("HTTP/1.1 503");
        }
        assertThat(hits("sockets")).isOne();
        for (RawClient other : others) {
            other.close();
        }
    }

    @Test
    void aFloodIsReadAtItsRateAndClosedOnlyAfterAMinute() throws IOException {
        Connection connection = admit();
        for (int n = 0; n < 8000; n++) {
            client.send(BINARY, true, (byte) n);
        }
        for (int second = 0; second <= 61; second++) {
            int allowed = (2 + second) * LIMITS.messagesPerSecond() + 1;
            await().pollInterval(Duration.ofMillis(2))
                    .until(() ->
                            received.size() >= allowed && connection.inbox().isPaused());
            assertThat(received).hasSize(allowed);
            pass(Duration.ofSeconds(1));
        }
        pass(Duration.ofSeconds(1));
        assertThat(client.closeCode()).isEqualTo(codeOf(CloseCause.BUSY));
        assertThat(hits("socket_rate")).isOne();
    }

    private double hits(String limit) {
        return meters.counter("elysion.realtime.limit.hits", "limit", limit).count();
    }

    @Test
    void drainingClosesOpenSocketsAndNewOnes() throws IOException {
        admit();
        sockets.drain(Duration.ZERO);
        assertThat(client.closeCode()).isEqualTo(codeOf(CloseCause.SHUTDOWN));
        try (RawClient late = connect()) {
            assertThat(late.closeCode()).isEqualTo(codeOf(CloseCause.SHUTDOWN));
        }
    }

    private RawClient connect() throws IOException {
        return new RawClient(((ServerConnector) server.getConnectors()[0]).getLocalPort());
    }

    private Connection admit() {
        admission.complete(new Admission.Admitted(
                new BoardId(TestNamespaces.DOCS, "board"), Author.SERVER, "editor", connection -> {
                    entered.complete(connection);
                    return new Session() {
                        @Override
                        public void receive(byte[] message, Runnable handled) {
                            received.add(message);
                            handled.run();
                        }

                        @Override
                        public void leave() {
                            left.complete(null);
                        }
                    };
                }));
        Connection connection = entered.join();
        await().atMost(Duration.ofSeconds(60)).until(() -> connection.closure().isDone() || admitted() == 1);
        return connection;
    }

    private void pass(Duration time) {
        clock.addAndGet(time.toNanos());
        sockets.checkTimeouts();
    }

    private double admitted() {
        return meters.get("elysion.realtime.websocket.connections").gauge().value();
    }

    private double closes(String reason) {
        return meters.counter("elysion.realtime.websocket.closes", "door", "docs", "reason", reason)
                .count();
    }

    private static int codeOf(CloseCause cause) {
        return cause == CloseCause.MESSAGE_TOO_LARGE
                ? 1009
                : 4000 + List.of(CloseCause.values()).indexOf(cause);
    }
}
