package io.elysion.realtime.simulation;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.log.Append;
import io.elysion.realtime.shared.log.LostPositionException;
import io.elysion.realtime.shared.log.RedisUnavailableException;
import io.elysion.realtime.shared.log.Subscriptions;
import io.elysion.realtime.shared.log.WriteBatching;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One process's two connections to Redis, with the faults of its network. Like the real ones, they fail whatever is
 * under way when they close, give up on a silent server, and are replaced within half a second.
 */
final class RedisLink implements InMemoryPorts.Transport, Subscriptions, WriteBatching {
    private static final Duration CHECK_EVERY = Duration.ofMillis(250);
    private static final int MAX_SILENT_CHECKS = 9;
    private static final Duration RECONNECT_GRACE = Duration.ofSeconds(1);

    /** The faults of one node's network, which outlast its restarts. Each count is of those that are active. */
    static final class Network {
        int cut;
        int slow;
        int losesReplies;
        int losesMessages;
        Duration subscribeDelay = Duration.ZERO;
    }

    /** Is told what the node can see of its calls. */
    interface Observer {
        void began(InMemoryPorts.Call call, boolean isBatched);

        void failed(BoardId board);

        void appended(BoardId board);
    }

    private final EventLoop loop;
    private final SimulatedRedis redis;
    private final SimulatedProcess process;
    private final Network network;
    private final Observer observer;
    private final EventLoop.Wire commands;
    private final EventLoop.Wire replies;
    private final EventLoop.Wire subscribes;
    private final EventLoop.Wire messages;
    /** For each command that is under way, what fails it. */
    private final Set<Runnable> unanswered = new LinkedHashSet<>();

    private final Map<String, Listener> listeners = new LinkedHashMap<>();
    private final List<Runnable> held = new ArrayList<>();

    /** The channels that Redis knows this connection to listen to; null while it is closed. */
    private Set<String> subscribed;

    private boolean isOpen;
    private boolean isHolding;
    private boolean isReconnecting;
    private boolean hasFailed;
    private long closedAt;

    RedisLink(EventLoop loop, SimulatedRedis redis, SimulatedProcess process, Network network, Observer observer) {
        this.loop = loop;
        this.redis = redis;
        this.process = process;
        this.network = network;
        this.observer = observer;
        this.commands = loop.new Wire();
        this.replies = loop.new Wire();
        this.subscribes = loop.new Wire();
        this.messages = loop.new Wire();
        this.closedAt = loop.nanos();
        redis.links.add(this);
        connect();
    }

    @Override
    public <T> CompletableFuture<T> send(InMemoryPorts.Call call, BoardId board, Supplier<T> script) {
        CompletableFuture<T> result = new CompletableFuture<>();
        if (!isOpen) {
            fail(result, board, "Redis is unreachable");
            return result;
        }
        observer.began(call, !held.isEmpty());
        Runnable abort = () -> fail(result, board, "Redis failed: connection closed");
        unanswered.add(abort);
        held.add(() -> commands.send(latency(), () -> {
            // A command that is on its way when its connection closes may still arrive.
            if (unanswered.contains(abort) || loop.chance(0.5)) {
                redis.receive(() -> answer(abort, run(call, board, script, result)));
            }
        }));
        if (!isHolding) {
            sendHeldCommands();
        }
        watch(abort, 1);
        return result;
    }

    private void watch(Runnable command, int checks) {
        process.schedule(CHECK_EVERY, () -> {
            if (unanswered.contains(command) && checks < MAX_SILENT_CHECKS) {
                watch(command, checks + 1);
            } else if (unanswered.contains(command)) {
                hasFailed = true;
                disconnect();
            }
        });
    }

    /** Runs the script, and returns what its reply does in the node. */
    private <T> Runnable run(InMemoryPorts.Call call, BoardId board, Supplier<T> script, CompletableFuture<T> result) {
        if (redis.full > 0 && (call == InMemoryPorts.Call.APPEND || call == InMemoryPorts.Call.PARK)) {
            return () -> fail(result, board, "Redis failed: OOM");
        }
        RuntimeException failure = redis.scriptFailure;
        if (failure != null && board == null) {
            return () -> result.completeExceptionally(failure);
        }
        try {
            T value = script.get();
            return () -> {
                if (call == InMemoryPorts.Call.APPEND && value instanceof Append.Appended) {
                    observer.appended(board);
                }
                result.complete(value);
            };
        } catch (LostPositionException e) {
            return () -> result.completeExceptionally(e);
        }
    }

    private void answer(Runnable abort, Runnable reply) {
        if (network.losesReplies == 0) {
            replies.send(
                    latency(),
                    () -> process.deliver(() -> {
                        if (unanswered.remove(abort)) {
                            reply.run();
                        }
                    }));
        }
    }

    private void fail(CompletableFuture<?> result, BoardId board, String reason) {
        boolean isLocal = !isOpen && !hasFailed;
        if (!isLocal) {
            observer.failed(board);
        }
        result.completeExceptionally(new RedisUnavailableException(reason, null, isLocal));
    }

    @Override
    public boolean isDown() {
        return hasFailed && loop.nanos() - closedAt > RECONNECT_GRACE.toNanos();
    }

    @Override
    public void holdCommands() {
        isHolding = true;
    }

    @Override
    public void sendHeldCommands() {
        isHolding = false;
        held.forEach(Runnable::run);
        held.clear();
    }

    void disconnect() {
        if (isOpen) {
            isOpen = false;
            closedAt = loop.nanos();
        }
        held.clear();
        unanswered.forEach(process::execute);
        unanswered.clear();
        dropSubscriptions();
    }

    void dropSubscriptions() {
        subscribed = null;
        reconnectLater();
    }

    private void reconnectLater() {
        if (!isReconnecting) {
            isReconnecting = true;
            process.schedule(loop.between(5, 500), () -> {
                isReconnecting = false;
                connect();
            });
        }
    }

    private void connect() {
        if (network.cut > 0 || redis.down > 0 || redis.frozen > 0) {
            hasFailed = !isOpen;
            reconnectLater();
            return;
        }
        isOpen = true;
        hasFailed = false;
        if (subscribed == null) {
            subscribed = new HashSet<>();
            listeners.keySet().forEach(this::sendSubscribe);
        }
    }

    @Override
    public void subscribe(String channel, Listener listener) {
        listeners.put(channel, listener);
        sendSubscribe(channel);
    }

    private void sendSubscribe(String channel) {
        Set<String> connection = subscribed;
        if (connection != null) {
            subscribes.send(
                    latency().plus(network.subscribeDelay),
                    () -> redis.receive(() -> {
                        connection.add(channel);
                        toListener(channel, Listener::subscribed);
                    }));
        }
    }

    @Override
    public void unsubscribe(String channel, Listener listener) {
        Set<String> connection = subscribed;
        if (listeners.remove(channel, listener) && connection != null) {
            subscribes.send(latency(), () -> redis.receive(() -> connection.remove(channel)));
        }
    }

    @Override
    public boolean isConnected(String channel) {
        return subscribed != null;
    }

    void push(String channel, byte[] message) {
        if (network.losesMessages == 0) {
            toListener(channel, listener -> listener.message(message));
        }
    }

    private void toListener(String channel, Consumer<Listener> news) {
        if (subscribed != null && subscribed.contains(channel)) {
            messages.send(
                    latency(),
                    () -> process.deliver(
                            () -> Optional.ofNullable(listeners.get(channel)).ifPresent(news)));
        }
    }

    private Duration latency() {
        return network.slow > 0 ? loop.between(10, 300) : loop.between(0.05, 2);
    }
}
