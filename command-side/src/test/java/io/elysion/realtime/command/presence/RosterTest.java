package io.elysion.realtime.command.presence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.elysion.realtime.shared.wire.AwarenessEntry;
import io.elysion.realtime.shared.wire.Frames;
import io.elysion.realtime.shared.wire.MalformedException;
import io.elysion.realtime.shared.wire.Message;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RosterTest {
    private static final String HERE = "{\"x\":1}";
    private static final String THERE = "{\"x\":2}";

    private final Roster roster = new Roster();
    private final Participant ada = participant("ada");

    @BeforeEach
    void adaIsPresent() {
        say(ada, 1, 5, HERE);
        roster.takeUnsent();
        roster.takeUnpublished(true);
    }

    @Test
    void aBoardFullOfLargeStatesStillTakesCursorsAndHasRoomAgainWhenOneLeaves() {
        String large = '"' + "x".repeat((1 << 20) - 2) + '"';
        Participant hoarder = participant("eve");
        List<Boolean> taken = IntStream.range(0, 5)
                .mapToObj(id -> roster.receive(hoarder, List.of(new AwarenessEntry(id, 1, large)), client -> null, 0))
                .toList();
        assertThat(taken).containsExactly(true, true, true, true, false);
        assertThat(roster.receive(participant("ada"), List.of(new AwarenessEntry(10, 1, HERE)), client -> null, 0))
                .isTrue();

        roster.leave(hoarder, 0);
        assertThat(roster.receive(participant("bob"), List.of(new AwarenessEntry(11, 1, large)), client -> null, 0))
                .isTrue();
    }

    @Test
    void onlyTheNewestStateOfAPersonIsSent() {
        say(ada, 1, 6, HERE);
        say(ada, 1, 7, THERE);

        assertThat(entriesOf(roster.takeUnsent().shared())).containsExactly(new AwarenessEntry(1, 7, THERE));
    }

    @Test
    void anotherPersonCanNeitherChangeNorRemoveAState() {
        Participant bob = participant("bob");
        say(bob, 1, 9, THERE);
        say(bob, 1, 9, null);

        assertThat(roster.present()).containsExactly(new AwarenessEntry(1, 5, HERE));
    }

    @Test
    void anIdThatSomeoneElseWroteUnderCannotBeAnnounced() {
        roster.receive(participant("bob"), List.of(new AwarenessEntry(2, 1, HERE)), client -> "ada", 0);

        assertThat(roster.userOf(2)).isNull();
    }

    @Test
    void aLateEchoFromAnotherTabDoesNotBringBackWhoLeft() {
        Participant tab = participant("ada");
        say(tab, 2, 0, HERE);
        roster.leave(ada, 0);

        say(tab, 1, 5, HERE);

        assertThat(roster.present()).extracting(AwarenessEntry::client).containsExactly(2L);
    }

    @Test
    void aReconnectWithTheSameClockIsShownToOthersUnderAHigherOne() {
        roster.leave(ada, 0);
        Participant again = participant("ada");

        say(again, 1, 5, HERE);

        PresenceFrames frames = roster.takeUnsent();
        assertThat(entriesOf(frames.shared())).containsExactly(new AwarenessEntry(1, 6, HERE));
        assertThat(entriesOf(frames.frameFor(again))).containsExactly(new AwarenessEntry(1, 6, HERE));
    }

    @Test
    void aRenewalRaisesTheClocksOfIdlePeopleOnThisNodeOnly() {
        Participant bob = participant("bob");
        say(bob, 2, 1, HERE);
        roster.receiveRemote(new AwarenessEntry(3, 1, HERE), "cy", 0);

        roster.requestRenewal();
        say(bob, 2, 2, THERE);
        roster.renew(0);

        assertThat(roster.present())
                .containsExactlyInAnyOrder(
                        new AwarenessEntry(1, 6, HERE),
                        new AwarenessEntry(2, 2, THERE),
                        new AwarenessEntry(3, 1, HERE));
        assertThat(roster.takeUnpublished(true))
                .contains(new Roster.Announcement(new AwarenessEntry(1, 6, HERE), "ada"));
    }

    @Test
    void theEchoOfARenewalIsNotPassedOnButTheOwnersOwnRenewalIs() {
        renew();
        say(ada, 1, 6, HERE);
        assertThat(roster.hasUnsent()).isFalse();

        renew();
        roster.receive(ada, List.of(new AwarenessEntry(1, 7, HERE)), id -> null, 15_000);
        assertThat(entriesOf(roster.takeUnsent().shared())).containsExactly(new AwarenessEntry(1, 8, HERE));
    }

    @Test
    void aChangeThatCrossesARenewalIsShown() {
        renew();

        say(ada, 1, 6, THERE);

        assertThat(entriesOf(roster.takeUnsent().shared())).containsExactly(new AwarenessEntry(1, 7, THERE));
    }

    @Test
    void anOwnerIsNeverSentAStateThatCouldReplaceItsOwn() {
        Participant rewritten = new Participant("bob", state -> THERE);
        say(rewritten, 2, 1, HERE);

        assertThat(entriesOf(renew().frameFor(rewritten)))
                .containsExactlyInAnyOrder(new AwarenessEntry(1, 6, HERE), new AwarenessEntry(2, 1, null));
        assertThat(entriesOf(renew().frameFor(ada)))
                .containsExactlyInAnyOrder(new AwarenessEntry(1, 6, null), new AwarenessEntry(2, 3, THERE));
    }

    @Test
    void aClientThatEchoesIsRenewedAgainOnlyOnceItHasEchoed() {
        roster.receiveRemote(new AwarenessEntry(2, 1, HERE), "bob", 0);
        say(ada, 2, 1, HERE);
        renew();

        renew();
        assertThat(roster.present()).contains(new AwarenessEntry(1, 6, HERE));

        say(ada, 1, 6, HERE);
        roster.renew(0);
        assertThat(roster.present()).contains(new AwarenessEntry(1, 7, HERE));
    }

    @Test
    void whoReturnsOnAnotherNodeIsShownUnderThatNodesClock() {
        roster.leave(ada, 0);

        roster.receiveRemote(new AwarenessEntry(1, 5, HERE), "ada", 0);
        roster.receiveRemote(new AwarenessEntry(1, 6, HERE), "ada", 0);

        assertThat(roster.present()).containsExactly(new AwarenessEntry(1, 6, HERE));
    }

    @Test
    void theEndOfAnOldSocketDoesNotHideItsSuccessorOnAnotherNode() {
        roster.receiveRemote(new AwarenessEntry(1, 6, THERE), "ada", 0);

        roster.leave(ada, 0);

        assertThat(roster.present()).containsExactly(new AwarenessEntry(1, 6, THERE));
        assertThat(roster.hasUnpublished()).isFalse();
    }

    @Test
    void aLateRemovalFromAnotherNodeIsAnsweredWithTheState() {
        roster.receiveRemote(new AwarenessEntry(1, 5, null), "ada", 0);

        assertThat(roster.takeUnpublished(true))
                .containsExactly(new Roster.Announcement(new AwarenessEntry(1, 6, HERE), "ada"));
    }

    @Test
    void aStateThatIsNotRenewedExpires() {
        roster.receiveRemote(new AwarenessEntry(2, 1, HERE), null, 0);
        roster.receiveRemote(new AwarenessEntry(3, 1, HERE), null, 20_000);

        roster.expire(30_000);

        assertThat(roster.present()).extracting(AwarenessEntry::client).containsExactly(3L);
    }

    @Test
    void aSocketAnnouncesAtMost64Ids() {
        for (long client = 2; client < 100; client++) {
            say(ada, client, 1, HERE);
        }

        assertThat(roster.present()).hasSize(64);
    }

    @Test
    void aBoardShowsAtMost8192Ids() {
        for (long client = 2; client < 9000; client++) {
            say(participant("person-" + client), client, 1, HERE);
        }

        assertThat(roster.present()).hasSize(8192);
    }

    @Test
    void aMoveMaySkipTheHashUntilItIsRepublishedButAnArrivalOrDepartureMayNot() {
        say(ada, 1, 6, THERE);
        assertThat(roster.hasOnlyMoves()).isTrue();
        roster.takeUnpublished(false);

        roster.republishUnrecorded();
        assertThat(roster.hasOnlyMoves()).isFalse();
        assertThat(roster.takeUnpublished(true))
                .extracting(Roster.Announcement::entry)
                .containsExactly(new AwarenessEntry(1, 6, THERE));
        roster.republishUnrecorded();
        assertThat(roster.hasUnpublished()).isFalse();

        say(participant("bob"), 2, 1, HERE);
        assertThat(roster.hasOnlyMoves()).isFalse();
        roster.takeUnpublished(true);
        roster.leave(ada, 0);
        assertThat(roster.hasOnlyMoves()).isFalse();
    }

    @Test
    void aStateThatIsNotJsonChangesNothing() {
        for (String broken : List.of("", "{", "{} {}", "undefined")) {
            assertThatThrownBy(() -> say(ada, 1, 6, broken)).isInstanceOf(MalformedException.class);
        }
        assertThat(roster.hasUnsent()).isFalse();
    }

    private PresenceFrames renew() {
        roster.requestRenewal();
        roster.renew(0);
        return roster.takeUnsent();
    }

    private void say(Participant participant, long client, long clock, String state) {
        roster.receive(participant, List.of(new AwarenessEntry(client, clock, state)), id -> null, 0);
    }

    private static Participant participant(String user) {
        return new Participant(user, state -> state);
    }

    private static List<AwarenessEntry> entriesOf(byte[] frame) {
        return AwarenessEntry.parse(((Message.Awareness) Frames.parse(frame)).update());
    }
}
