import io.lettuce.core.RedisClient;
import io.lettuce.core.XAddArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The least that {@link BareRelay} must ask of Redis so that nobody sees an edit before it is logged. */
final class RelayLog {
    private static final RedisCodec<String, byte[]> CODEC = RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE);
    private static final XAddArgs TRIMMED = XAddArgs.Builder.maxlen(1000).approximateTrimming();

    record Message(long sender, byte[] frame) {}

    private final StatefulRedisConnection<String, byte[]> commands;
    private final StatefulRedisPubSubConnection<String, byte[]> subscriptions;

    /** @param listener hears this node's own messages too, which tells it that they are logged */
    RelayLog(String url, BiConsumer<String, Message> listener) {
        ClientResources oneThread = ClientResources.builder()
                .eventLoopGroupProvider(new DefaultEventLoopGroupProvider(1))
                .build();
        RedisClient client = RedisClient.create(oneThread, url);
        commands = client.connect(CODEC);
        commands.setAutoFlushCommands(false);
        subscriptions = client.connectPubSub(CODEC);
        subscriptions.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(String board, byte[] batch) {
                for (ByteBuffer in = ByteBuffer.wrap(batch); in.hasRemaining(); ) {
                    Message message = new Message(in.getLong(), new byte[in.getInt()]);
                    in.get(message.frame());
                    listener.accept(board, message);
                }
            }
        });
    }

    /** Returns once nothing can be missed any more. */
    void subscribe(String board) {
        subscriptions.async().subscribe(board).toCompletableFuture().join();
    }

    void unsubscribe(String board) {
        subscriptions.async().unsubscribe(board);
    }

    /** Adds each edit to the board's stream, and then publishes the edits and cursors as one message. */
    void append(String board, List<Message> messages) {
        int size = 0;
        for (Message message : messages) {
            size += Long.BYTES + Integer.BYTES + message.frame().length;
        }
        ByteBuffer batch = ByteBuffer.allocate(size);
        for (Message message : messages) {
            if (message.frame()[0] == 0) {
                commands.async().xadd(board, TRIMMED, Map.of("update", message.frame()));
            }
            batch.putLong(message.sender()).putInt(message.frame().length).put(message.frame());
        }
        commands.async().publish(board, batch.array());
    }

    void flush() {
        commands.flushCommands();
    }
}
