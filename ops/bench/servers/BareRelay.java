import io.elysion.realtime.ops.http.SocketConnector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.common.WebSocketSession;
import org.eclipse.jetty.websocket.core.CoreSession;
import org.eclipse.jetty.websocket.core.Frame;
import org.eclipse.jetty.websocket.core.OpCode;
import org.eclipse.jetty.websocket.server.WebSocketUpgradeHandler;

/**
 * The benchmark's floor for CPU time: what a node on Jetty and Lettuce costs when it only logs frames and passes them on. It checks
 * no token, reads no update, and saves no edit.
 */
public final class BareRelay {
    private static final long TICK_MILLIS = 16;
    private static final long GATHER_MILLIS = 2;
    private static final Path STATES = Path.of(System.getenv("STATES"));

    private final Map<String, Board> boards = new ConcurrentHashMap<>();
    private final RelayLog log = new RelayLog(System.getenv("REDIS_URL"), this::received);

    public static void main(String[] args) throws Exception {
        BareRelay relay = new BareRelay();
        relay.listen();
        while (true) {
            Thread.sleep(TICK_MILLIS - System.currentTimeMillis() % TICK_MILLIS);
            relay.boards.values().forEach(Board::append);
            relay.log.flush();
            Thread.sleep(GATHER_MILLIS);
            relay.boards.values().forEach(Board::deliver);
        }
    }

    private void listen() throws Exception {
        Server server = new Server();
        ServerConnector connector = new SocketConnector(server, new HttpConnectionFactory());
        connector.setHost(System.getenv("HOST"));
        connector.setPort(Integer.parseInt(System.getenv("PORT")));
        connector.setAcceptQueueSize(1024);
        server.addConnector(connector);
        server.setHandler(WebSocketUpgradeHandler.from(server, container -> {
            container.setOutputBufferSize(32 * 1024);
            container.setMaxBinaryMessageSize(16 << 20);
            container.setIdleTimeout(Duration.ZERO);
            container.addMapping("/*", (request, response, callback) -> join(request));
        }));
        server.setDefaultHandler(new Handler.Abstract() {
            @Override
            public boolean handle(Request probe, Response response, org.eclipse.jetty.util.Callback callback) {
                callback.succeeded();
                return true;
            }
        });
        server.start();
    }

    private synchronized Person join(Request request) {
        Board board = boards.computeIfAbsent(request.getHttpURI().getPath().substring(1), Board::new);
        board.joined++;
        return new Person(board);
    }

    private synchronized void leave(Person person) {
        Board board = person.board;
        if (board.people.remove(person) && --board.joined == 0) {
            boards.remove(board.name);
            log.unsubscribe(board.name);
        }
    }

    private void received(String name, RelayLog.Message message) {
        Board board = boards.get(name);
        if (board != null) {
            board.logged.add(message);
        }
    }

    private static List<RelayLog.Message> drain(Queue<RelayLog.Message> queue) {
        List<RelayLog.Message> messages = new ArrayList<>();
        for (RelayLog.Message next = queue.poll(); next != null; next = queue.poll()) {
            messages.add(next);
        }
        return messages;
    }

    private final class Board {
        final String name;
        final List<Person> people = new CopyOnWriteArrayList<>();
        final Queue<RelayLog.Message> unlogged = new ConcurrentLinkedQueue<>();
        final Queue<RelayLog.Message> logged = new ConcurrentLinkedQueue<>();
        int joined;

        /** The longest sync step 2 that a client sent, which answers every step 1. */
        volatile byte[] state = {0, 1, 2, 0, 0};

        Board(String name) {
            this.name = name;
            log.subscribe(name);
            try {
                if (Files.exists(STATES.resolve(name))) {
                    state = Files.readAllBytes(STATES.resolve(name));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        void store(byte[] uploaded) {
            state = uploaded;
            try {
                Files.write(STATES.resolve(name), uploaded);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        void append() {
            if (!unlogged.isEmpty()) {
                log.append(name, drain(unlogged));
            }
        }

        void deliver() {
            if (!logged.isEmpty()) {
                List<RelayLog.Message> messages = drain(logged);
                people.forEach(person -> person.send(messages));
            }
        }
    }

    public final class Person implements Session.Listener.AutoDemanding {
        private final long id = ThreadLocalRandom.current().nextLong();
        private final Board board;
        private CoreSession session;

        private Person(Board board) {
            this.board = board;
        }

        @Override
        public void onWebSocketOpen(Session opened) {
            session = ((WebSocketSession) opened).getCoreSession();
            board.people.add(this);
        }

        @Override
        public void onWebSocketBinary(ByteBuffer payload, Callback callback) {
            byte[] bytes = new byte[payload.remaining()];
            payload.get(bytes);
            callback.succeed();
            if (bytes[0] != 0 || bytes[1] == 2) {
                board.unlogged.add(new RelayLog.Message(id, bytes));
            } else if (bytes[1] == 0) {
                send(board.state, /* moreFollow= */ false);
            } else if (bytes.length > board.state.length) {
                board.store(bytes);
            }
        }

        @Override
        public void onWebSocketError(Throwable cause) {
            leave(this);
        }

        @Override
        public void onWebSocketClose(int code, String reason, Callback callback) {
            leave(this);
            callback.succeed();
        }

        private void send(List<RelayLog.Message> messages) {
            byte[] last = null;
            for (RelayLog.Message message : messages) {
                if (message.sender() != id) {
                    if (last != null) {
                        send(last, /* moreFollow= */ true);
                    }
                    last = message.frame();
                }
            }
            if (last != null) {
                send(last, /* moreFollow= */ false);
            }
        }

        private void send(byte[] frame, boolean moreFollow) {
            session.sendFrame(
                    new Frame(OpCode.BINARY, ByteBuffer.wrap(frame)), org.eclipse.jetty.util.Callback.NOOP, moreFollow);
        }
    }
}
