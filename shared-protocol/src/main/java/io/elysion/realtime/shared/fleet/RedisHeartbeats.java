package io.elysion.realtime.shared.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redis.Script;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;

/** Keeps the fleet in a few keys of one hash slot. */
public record RedisHeartbeats(Redis redis) implements Heartbeats {
    static final String NODES = "elysion:{fleet}:nodes";
    static final String STORES = "elysion:{fleet}:stores";
    static final String REPORTS = "elysion:{fleet}:reports";
    static final String OUTAGE = "elysion:{fleet}:doubt";
    private static final String RECOVERING = "elysion:{fleet}:recovering";
    private static final Script HEARTBEAT = Script.load(RedisHeartbeats.class, "heartbeat.lua");
    private static final Script ATTEND = Script.load(RedisHeartbeats.class, "attend.lua");

    static String attendanceOf(String node) {
        return "elysion:{fleet}:attendance:" + node;
    }

    @Override
    public CompletableFuture<Answer> send(Heartbeat heartbeat) {
        List<Object> arguments = new ArrayList<>(List.of(
                heartbeat.node(),
                NODE_LIFETIME.toMillis(),
                heartbeat.previous().at(),
                heartbeat.mayReplaceStores(),
                heartbeat.reportsOutage(),
                heartbeat.report(),
                JsonMapper.shared().writeValueAsString(heartbeat.previous().others())));
        heartbeat.stores().forEach((namespace, identity) -> Collections.addAll(arguments, namespace.label(), identity));
        return redis.run(HEARTBEAT, List.of(NODES, STORES, OUTAGE, REPORTS, RECOVERING), arguments)
                .thenApply(reply -> reply.text(0).equals("registered")
                        ? new Registered(
                                reply.number(1),
                                reply.array(2).fields().entrySet().stream()
                                        .collect(Collectors.toMap(
                                                Map.Entry::getKey, other -> Long.valueOf(other.getValue()))),
                                reply.number(3),
                                reply.number(4))
                        : new OtherStore(
                                reply.text(1), reply.text(2), reply.text(0).equals("taken")));
    }

    @Override
    public CompletableFuture<Boolean> attend(String node, boolean replacesAll, Map<BoardId, String> boardReports) {
        List<Object> arguments = new ArrayList<>(List.of(OUTAGE_MEMORY.toMillis(), replacesAll));
        boardReports.forEach((board, boardReport) -> Collections.addAll(arguments, board, boardReport));
        return redis.run(ATTEND, List.of(attendanceOf(node)), arguments).thenApply(reply -> reply.number(0) == 1);
    }

    @Override
    public CompletableFuture<?> leave(String node) {
        return redis.call(commands -> commands.hdel(REPORTS, node))
                .thenCompose(removed -> redis.call(commands -> commands.zrem(NODES, node.getBytes(UTF_8))))
                .thenCompose(removed -> redis.call(commands -> commands.del(attendanceOf(node))));
    }
}
