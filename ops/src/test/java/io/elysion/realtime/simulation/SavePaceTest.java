package io.elysion.realtime.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SavePaceTest extends Stepped {
    private Client ann;
    private boolean isEditing = true;

    /** After one save, a projector has no need to load the board, so its next call to the store is a save. */
    @BeforeEach
    void saveOnce() {
        ann = join("ann", startNode("node"));
        ann.edit();
        converge();
        world.store.saveCalls.clear();
        world.judge.boardFault(board);
    }

    @Test
    void aSlowSaveOverlapsNoOtherAndTheUsualPaceReturns() {
        world.store.nextCallDelay = ofSeconds(15);
        keepEditing();

        until(() -> world.store.saveCalls.size() == 4);

        assertThat(pausesBetweenSaves()).allMatch(Duration::isPositive);
        assertThat(pausesBetweenSaves().getLast()).isBetween(ofSeconds(2), ofSeconds(11));
        isEditing = false;
        converge();
    }

    @Test
    void savesThatOutlastAClaimNeverOverlap() {
        world.store.faultsOf(board).add(SimulatedStore.Fault.SLOW);
        keepEditing();

        pass(ofMinutes(5));

        assertThat(pausesBetweenSaves()).hasSizeGreaterThan(10).allMatch(Duration::isPositive);
    }

    @Test
    void aFailedSaveIsRetriedAtDoublingDelaysWhichEditsDoNotShorten() {
        world.store.faultsOf(board).add(SimulatedStore.Fault.FAILING);
        int first = ann.edit();
        until(() -> !world.store.saveCalls.isEmpty());
        keepEditing();

        until(() -> world.store.saveCalls.size() == 8);

        assertThat(pausesBetweenSaves()).map(Duration::toSeconds).containsExactly(1L, 2L, 4L, 8L, 16L, 30L, 30L);
        world.store.faultsOf(board).clear();
        until(() -> stored().contains(first));
        assertThat(ann.isSynced()).isTrue();
    }

    private void keepEditing() {
        repeat(ofMillis(500), () -> isEditing, ann::edit);
    }

    private List<Duration> pausesBetweenSaves() {
        List<SimulatedStore.SaveCall> calls = world.store.saveCalls.stream()
                .sorted(Comparator.comparingLong(SimulatedStore.SaveCall::beganAt))
                .toList();
        return IntStream.range(1, calls.size())
                .mapToObj(n -> Duration.ofNanos(
                        calls.get(n).beganAt() - calls.get(n - 1).endedAt()))
                .toList();
    }
}
