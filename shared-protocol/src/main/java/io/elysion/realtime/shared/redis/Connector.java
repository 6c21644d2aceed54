package io.elysion.realtime.shared.redis;

import io.elysion.realtime.shared.log.Keys;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.cluster.models.partitions.Partitions;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.EventLoopGroupProvider;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes connections to one server, to the master that Sentinels name, or to a Cluster. */
final class Connector implements AutoCloseable {
    static final RedisCodec<String, byte[]> CODEC = RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);

    /** For a starved node. A silent server is given up long before, by the {@link SilenceWatch}. */
    private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(30);

    private static final Duration TOPOLOGY_REFRESH = Duration.ofSeconds(3);

    private static final int MAX_COMMANDS_PER_WRITE = 256;

    private final RedisAddress address;
    /** One thread for all connections, since Redis answers a batch and publishes it at the same moment. */
    private final EventLoopGroupProvider ioThread = new DefaultEventLoopGroupProvider(1);

    private final ClientResources resources = ClientResources.builder()
            .eventLoopGroupProvider(ioThread)
            .nettyCustomizer(new NettyCustomizer() {
                @Override
                public void afterChannelInitialized(Channel channel) {
                    channel.pipeline().addFirst(new SilenceWatch());
                    // Commands that are queued together share a write, in a Cluster too.
                    channel.pipeline().addFirst(new FlushConsolidationHandler(MAX_COMMANDS_PER_WRITE, true));
                }
            })
            .build();
    private final RedisClient client = RedisClient.create(resources);
    private @Nullable RedisClusterClient cluster;
    /** Lettuce keeps it up to date. Null until a Cluster has answered. */
    private volatile @Nullable Partitions topology;

    Connector(RedisAddress address) {
        this.address = address;
        for (RedisURI seed : address.seeds()) {
            seed.setTimeout(HANDSHAKE_TIMEOUT);
            seed.getSentinels().forEach(sentinel -> sentinel.setTimeout(HANDSHAKE_TIMEOUT));
        }
        client.setOptions(options(ClientOptions.builder()).autoReconnect(false).build());
    }

    private ClientOptions.Builder options(ClientOptions.Builder options) {
        if (address.trustedCertificates() != null) {
            options.sslOptions(SslOptions.builder()
                    .trustManager(address.trustedCertificates().toFile())
                    .build());
        }
        return options.disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .socketOptions(
                        SocketOptions.builder().connectTimeout(CONNECT_TIMEOUT).build())
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build());
    }

    StatefulConnection<String, byte[]> commands() {
        RedisClusterClient known = cluster();
        if (known != null) {
            // It keeps flushing by itself, for its redirects and the connections that it opens later.
            return connectToMasters(known);
        }
        return flushedByHand(client.connect(CODEC, address.seeds().getFirst()));
    }

    private static <C extends StatefulConnection<String, byte[]>> C flushedByHand(C connection) {
        connection.setAutoFlushCommands(false);
        return connection;
    }

    /** Lettuce would connect to each master on first use, and reject that command. One that is down stays unconnected. */
    private static StatefulConnection<String, byte[]> connectToMasters(RedisClusterClient cluster) {
        StatefulRedisClusterConnection<String, byte[]> connection = cluster.connect(CODEC);
        CompletableFuture.allOf(connection.getPartitions().stream()
                        .filter(node -> !node.hasNoSlots())
                        .map(master -> connection.getConnectionAsync(
                                master.getUri().getHost(), master.getUri().getPort()))
                        .toArray(CompletableFuture<?>[]::new))
                .exceptionally(someAreDown -> null)
                .join();
        return connection;
    }

    /** A Cluster passes the messages of channels that are not sharded to all of its nodes, so any one of them will do. */
    StatefulRedisPubSubConnection<String, byte[]> subscriptions() {
        RedisClusterClient known = cluster();
        return known != null
                ? known.connectPubSub(CODEC)
                : subscriptionsOn(address.seeds().getFirst());
    }

    StatefulRedisPubSubConnection<String, byte[]> subscriptionsOn(RedisURI server) {
        return flushedByHand(client.connectPubSub(CODEC, server));
    }

    /** The master of each shard that has one. Empty if Redis is no Cluster. It asks nobody. */
    Map<Integer, RedisURI> masters() {
        Partitions known = topology;
        Map<Integer, RedisURI> masters = new HashMap<>();
        for (int shard = 0; known != null && shard < Keys.SHARDS; shard++) {
            RedisClusterNode master = known.getMasterBySlot(SlotHash.getSlot(Keys.ofShard(shard, "")));
            if (master != null) {
                masters.put(
                        shard,
                        RedisURI.builder(address.seeds().getFirst())
                                .withHost(master.getUri().getHost())
                                .withPort(master.getUri().getPort())
                                .build());
            }
        }
        return masters;
    }

    static RedisClusterAsyncCommands<String, byte[]> async(StatefulConnection<String, byte[]> connection) {
        return connection instanceof StatefulRedisClusterConnection<String, byte[]> clustered
                ? clustered.async()
                : ((StatefulRedisConnection<String, byte[]>) connection).async();
    }

    /** The Cluster's client, with its present topology; null if Redis is no Cluster. */
    private synchronized @Nullable RedisClusterClient cluster() {
        if (cluster == null && (address.seeds().size() > 1 || isClusterNode())) {
            cluster = RedisClusterClient.create(resources, address.seeds());
            ClusterClientOptions.Builder options = ClusterClientOptions.builder()
                    .topologyRefreshOptions(ClusterTopologyRefreshOptions.builder()
                            .enablePeriodicRefresh(TOPOLOGY_REFRESH)
                            .build());
            // Lettuce replaces its connections to the masters, but must drop what was unanswered on them.
            options(options).replayFilter(command -> true);
            cluster.setOptions(options.build());
        }
        if (cluster != null) {
            cluster.refreshPartitions();
            topology = cluster.getPartitions();
        }
        return cluster;
    }

    private boolean isClusterNode() {
        try (StatefulRedisConnection<String, byte[]> connection =
                client.connect(CODEC, address.seeds().getFirst())) {
            return connection.sync().info("cluster").contains("cluster_enabled:1");
        } catch (RedisCommandExecutionException mayNotAsk) {
            return false;
        }
    }

    @Override
    public synchronized void close() {
        if (cluster != null) {
            cluster.shutdown(Duration.ZERO, CONNECT_TIMEOUT);
        }
        client.shutdown(Duration.ZERO, CONNECT_TIMEOUT);
        resources.shutdown(0, CONNECT_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).awaitUninterruptibly();
        ioThread.shutdown(0, CONNECT_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).awaitUninterruptibly();
    }
}
