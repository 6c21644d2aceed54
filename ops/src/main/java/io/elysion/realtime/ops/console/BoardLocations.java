package io.elysion.realtime.ops.console;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.fleet.Attendance;
import io.elysion.realtime.shared.fleet.FleetReports;
import io.elysion.realtime.shared.fleet.Member;
import io.elysion.realtime.shared.limit.Usage;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.runtime.Futures;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the nodes that have one board open last reported of it. */
record BoardLocations(List<OnNode> nodes) {
    static final BoardLocations NOWHERE = new BoardLocations(List.of());

    record OnNode(Member node, Attendance.BoardReport boardReport) {}

    /** Boards that no node has open are left out. */
    static Map<BoardId, BoardLocations> of(List<BoardId> boards, Nodes nodes, FleetReports reports) {
        Map<Member, CompletableFuture<Map<BoardId, Attendance.BoardReport>>> asked = new LinkedHashMap<>();
        nodes.servingClients().forEach(node -> asked.put(node, reports.attendance(node.id(), boards)));
        Map<BoardId, BoardLocations> found = new HashMap<>();
        asked.forEach((node, boardReports) -> Futures.await(boardReports)
                .forEach((board, boardReport) -> found.computeIfAbsent(
                                board, key -> new BoardLocations(new ArrayList<>()))
                        .nodes
                        .add(new OnNode(node, boardReport))));
        return found;
    }

    /** The sockets on running nodes. */
    int connections() {
        return nodes.stream()
                .filter(on -> !on.node.isSilent())
                .mapToInt(on -> on.boardReport.count())
                .sum();
    }

    /** The sockets that silent nodes had when they last reported. */
    int silentConnections() {
        return nodes.stream().mapToInt(on -> on.boardReport.count()).sum() - connections();
    }

    /** The running nodes that serve the board without its log. */
    List<String> degradedOn() {
        return nodes.stream()
                .filter(on -> !on.node.isSilent() && on.boardReport.degraded() != null)
                .map(on -> on.node.report().name())
                .toList();
    }

    List<String> silentOn() {
        return nodes.stream()
                .filter(on -> on.node.isSilent())
                .map(on -> on.node.report().name())
                .toList();
    }

    /** For each limit that the board is near, the highest figure of any node. */
    List<Usage> nearLimits() {
        Map<Usage.Of, Usage> highest = new EnumMap<>(Usage.Of.class);
        nodes.stream()
                .flatMap(on -> on.boardReport.nearLimits().stream())
                .forEach(usage -> highest.merge(
                        usage.limit(), usage, BinaryOperator.maxBy(Comparator.comparingLong(Usage::usedBytes))));
        return List.copyOf(highest.values());
    }

    /** Whether there may be unsaved edits that the log does not count. */
    boolean mayHoldUnloggedEdits() {
        return nodes.stream().anyMatch(on -> on.node.isSilent() || on.boardReport.hasUnloggedEdits());
    }

    /** A degraded board's saves do not show in its head. */
    @Nullable
    Instant lastSave(Optional<Head> head) {
        Stream<Instant> direct = nodes.stream()
                .flatMap(on ->
                        Optional.ofNullable(on.boardReport.degraded()).map(Attendance.Degraded::savedAt).stream());
        return Stream.concat(head.map(Head::savedAt).stream(), direct)
                .max(Instant::compareTo)
                .orElse(null);
    }
}
