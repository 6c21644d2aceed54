package io.elysion.realtime.simulation;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PresenceExpiryTest extends Stepped {

    @Test
    void theCursorsOfACrashedNodeAreGoneAfter30Seconds() {
        SimulatedNode doomed = startNode("doomed");
        SimulatedNode survivor = startNode("survivor");
        Client ann = join("ann", doomed);
        Client bob = join("bob", survivor);
        repeat(ofSeconds(15), bob::isSynced, bob::announce);
        ann.announce();
        until(() -> bob.showsCursorOf(ann));

        doomed.kill();

        assertThat(until(() -> !bob.showsCursorOf(ann))).isBetween(ofSeconds(29), ofSeconds(36));
        Client late = join("late", survivor);
        until(() -> late.showsCursorOf(bob));
        assertThat(late.showsCursorOf(ann)).isFalse();
    }
}
