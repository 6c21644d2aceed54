package io.elysion.realtime.shared.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.board.Namespaces;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redis.Script;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Reads what the nodes have reported with their heartbeats. */
public final class FleetReports {
    private static final Script MEMBERS = Script.load(FleetReports.class, "members.lua");
    private static final Script FORGET = Script.load(FleetReports.class, "forget.lua");

    /** During an upgrade, a report may lack a field. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    private final Redis redis;

    public FleetReports(Redis redis) {
        this.redis = redis;
    }

    /** By each node's id. One that was killed stays for as long as its last heartbeat counts. */
    public CompletableFuture<Map<String, NodeReport>> nodes() {
        return members()
                .thenApply(members -> members.stream()
                        .filter(member -> member.age().compareTo(Heartbeats.NODE_LIFETIME) < 0)
                        .collect(Collectors.toMap(Member::id, Member::report)));
    }

    /** All nodes, the silent ones included, in no order. */
    public CompletableFuture<List<Member>> members() {
        return redis.run(
                        MEMBERS,
                        List.of(RedisHeartbeats.NODES, RedisHeartbeats.REPORTS),
                        List.of(Heartbeats.NODE_LIFETIME.toMillis()))
                .thenApply(reply -> IntStream.range(0, reply.size())
                        .mapToObj(reply::array)
                        .map(row -> new Member(
                                row.text(0),
                                JSON.readValue(row.bytes(1), NodeReport.class),
                                Duration.ofMillis(row.number(2))))
                        .toList());
    }

    /** Drops a node from the fleet. If it is alive after all, its next heartbeat brings it back. */
    public CompletableFuture<?> forget(String node) {
        return redis.run(
                FORGET,
                List.of(
                        RedisHeartbeats.NODES,
                        RedisHeartbeats.REPORTS,
                        RedisHeartbeats.OUTAGE,
                        RedisHeartbeats.attendanceOf(node)),
                List.of(node, Heartbeats.OUTAGE_MEMORY.toMillis()));
    }

    /** The identity of the store that nodes last used for a namespace, if any did. */
    public CompletableFuture<Optional<String>> store(Namespace namespace) {
        return redis.call(commands -> commands.hget(RedisHeartbeats.STORES, namespace.label()))
                .thenApply(identity -> Optional.ofNullable(identity).map(bytes -> new String(bytes, UTF_8)));
    }

    /** Every board that has sockets on the node, or is degraded there. */
    public CompletableFuture<Map<BoardId, Attendance.BoardReport>> attendance(String node, Namespaces namespaces) {
        return redis.call(commands -> commands.hgetall(RedisHeartbeats.attendanceOf(node)))
                .thenApply(boardReports -> {
                    Map<BoardId, Attendance.BoardReport> known = new HashMap<>();
                    boardReports.forEach((id, boardReport) ->
                            namespaces.parse(id).ifPresent(board -> known.put(board, reportOf(boardReport))));
                    return known;
                });
    }

    /** Those of the boards that have sockets on the node, or are degraded there. */
    public CompletableFuture<Map<BoardId, Attendance.BoardReport>> attendance(String node, List<BoardId> boards) {
        if (boards.isEmpty()) {
            return CompletableFuture.completedFuture(Map.of());
        }
        String[] fields = boards.stream().map(BoardId::toString).toArray(String[]::new);
        return redis.call(commands -> commands.hmget(RedisHeartbeats.attendanceOf(node), fields))
                .thenApply(boardReports -> IntStream.range(0, fields.length)
                        .boxed()
                        .filter(i -> boardReports.get(i).hasValue())
                        .collect(Collectors.toMap(
                                boards::get, i -> reportOf(boardReports.get(i).getValue()))));
    }

    private static Attendance.BoardReport reportOf(byte[] json) {
        return JSON.readValue(json, Attendance.BoardReport.class);
    }
}
