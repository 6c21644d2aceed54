package io.elysion.realtime.simulation;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.SaveTiming;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.log.Append;
import io.elysion.realtime.shared.log.ClientIds;
import io.elysion.realtime.shared.log.Edit;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.Leases;
import io.elysion.realtime.shared.log.LogLifecycle;
import io.elysion.realtime.shared.log.Numbering;
import io.elysion.realtime.shared.log.Position;
import io.elysion.realtime.shared.log.SaveQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Makes seeded calls to a log, in and out of order, and describes each outcome without its random ids and times. */
final class RandomCalls {
    private final LogContract subject;
    private final BoardId board;
    private final Random random;
    private final List<Head> heads = new ArrayList<>();
    private SaveQueue.Claim claim;

    RandomCalls(LogContract subject, long seed) {
        this.subject = subject;
        this.board = subject.board;
        this.random = new Random(seed);
        this.claim = new SaveQueue.Claim(board, "none");
    }

    String next() {
        heads.add(subject.head());
        String outcome =
                call(heads.get(Math.max(0, heads.size() - 1 - (random.nextInt(4) == 0 ? random.nextInt(8) : 0))));
        Head head = subject.head();
        List<String> entries = new ArrayList<>();
        subject.log.readAround(
                board,
                new Position(0, ""),
                head.last(),
                entry -> entries.add(
                        entry.position().number() + ":" + entry.edit().kind()));
        ClientIds ids = subject.log.clientIds(board).join();
        return outcome + "\n" + describe(head) + "\n" + entries + new TreeMap<>(ids.authors())
                + new TreeSet<>(ids.retired())
                + subject.ports.parked().of(board).join().stream()
                        .map(part -> part.generation() + part.isState() + part.update().length)
                        .toList()
                + subject.saveQueue.behind().join().stream()
                        .map(behind -> behind.entries() + " " + behind.error() + " " + behind.isMissing())
                        .toList();
    }

    /** @param known the present head, or one from a few calls ago */
    private String call(Head known) {
        LogLifecycle lifecycle = subject.lifecycle;
        SaveQueue queue = subject.saveQueue;
        String user = "user " + random.nextInt(2);
        String generation = "generation " + random.nextInt(2);
        boolean flag = random.nextBoolean();
        int version = random.nextInt(5);
        SaveTiming timing = flag ? SaveTiming.AT_ONCE : LogContract.SLOW;
        Edit edit = LogContract.edit("x".repeat(1 + version));
        Update empty = Update.scan(new byte[2]);
        int choice = random.nextInt(37);
        Object outcome = switch (choice) {
            case 0, 1, 2 -> append(Append.of(known.last(), List.of(edit, edit), Map.of((long) version, user), timing));
            case 3 -> append(Append.exclusive(known.last(), edit, timing));
            case 4 -> append(Append.recovered(known.last(), flag ? List.of(edit) : List.of(), (long) version));
            case 5, 6, 7, 8 -> {
                SaveQueue.Claimed claimed =
                        queue.claim(subject.keys.shard(), LogContract.ALL, 4).join();
                claimed.claims().forEach(granted -> claim = granted);
                yield claimed.claims().size() + " " + claimed.nextDue().isPresent();
            }
            // A projector never reports less than the head has as saved, since only one holds the claim.
            case 9, 10, 11, 12 ->
                known.last().number() >= subject.head().saved().number()
                        && queue.saved(claim, known, version).join();
            case 13 ->
                queue.postpone(claim, timing.debounce(), version < 3 ? "failed" : null)
                        .join();
            case 14 -> queue.extend(claim).join();
            case 15 -> queue.hurry(board, flag).join().isPresent();
            case 16 ->
                (flag ? subject.leases.take(board, "node 0") : subject.leases.renew(board, "node 0"))
                        .join()
                        .isPresent();
            case 17, 18 ->
                subject.leases
                        .release(board, "node 0", oneOf(Leases.Departure.values()))
                        .join();
            case 19, 20 ->
                lifecycle
                        .seal(board, known.last(), generation, Set.of((long) version))
                        .join();
            case 21, 22 -> lifecycle.unseal(board, generation, flag, version).join();
            case 23 ->
                lifecycle
                        .restart(
                                board,
                                known,
                                new LogLifecycle.Restart(
                                        oneOf(LogLifecycle.Cause.values()),
                                        "why",
                                        generation,
                                        version,
                                        known.saved(),
                                        flag ? empty : null,
                                        Numbering.IN_REDIS,
                                        version < 2
                                                ? null
                                                : new LogLifecycle.Kept(
                                                        version == 2
                                                                ? List.of()
                                                                : List.of(known.last()
                                                                        .number()),
                                                        known.last(),
                                                        version == 4)))
                        .join();
            case 24 ->
                flag
                        ? lifecycle.missing(board).join().toHours()
                        : lifecycle.found(board).join();
            case 25 -> {
                if (flag) {
                    subject.askCompaction();
                } else {
                    subject.orderRebuild();
                }
                yield "";
            }
            case 26 ->
                subject.ports
                        .parked()
                        .park(
                                board,
                                generation,
                                "why",
                                empty,
                                flag ? subject.ports.parked().of(board).join() : List.of())
                        .join();
            case 27 -> lifecycle.nearlyFull(board, 100L + version).join();
            case 28, 29 -> lifecycle.pause(board, generation, LogContract.LONG).join();
            case 30, 31 ->
                lifecycle
                        .extendPause(board, generation, version == 0 ? Duration.ZERO : LogContract.LONG)
                        .join();
            case 32, 33 ->
                subject.leases.agree(board, "node 0", generation, known.last()).join();
            case 34, 35 ->
                lifecycle
                        .compactionEnded(
                                board,
                                oneOf(LogLifecycle.Compaction.values()),
                                flag ? Duration.ZERO : LogContract.LONG,
                                "why")
                        .join();
            default ->
                subject.log
                        .read(board, known.saved(), known.last())
                        .handle((page, failure) -> failure == null ? page.size() : -1)
                        .join();
        };
        return "call " + choice + ": " + outcome;
    }

    private <T> T oneOf(T[] choices) {
        return choices[random.nextInt(choices.length)];
    }

    private String append(Append append) {
        Append.Result result = subject.log.append(board, append).join();
        return result instanceof Append.Appended appended
                ? appended.before().number() + "-" + appended.last().number() + " " + appended.unsavedBytes()
                : result.toString();
    }

    private static String describe(Head head) {
        return Arrays.asList(
                        head.generation(),
                        head.start().number(),
                        head.start().cause(),
                        head.last().number(),
                        head.saved().number(),
                        head.version(),
                        head.bytes(),
                        head.savedBytes(),
                        head.savedAt() != null,
                        head.unsavedSince() != null,
                        head.cause(),
                        head.failures(),
                        head.error(),
                        head.discard().isEmpty(),
                        head.isMissing(),
                        head.compactionWanted(),
                        head.compactionAsked(),
                        head.isNearlyFull(),
                        head.compactionTries(),
                        head.isPaused(),
                        head.pause() == null ? null : head.pause().generation(),
                        head.seal() == null ? null : head.seal().generation())
                .toString();
    }
}
