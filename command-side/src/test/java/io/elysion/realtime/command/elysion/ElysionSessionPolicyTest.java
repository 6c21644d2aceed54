package io.elysion.realtime.command.elysion;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.command.session.BoardView;
import io.elysion.realtime.command.session.RefusedUpdates;
import io.elysion.realtime.command.session.Submission;
import io.elysion.realtime.command.session.Verdict;
import io.elysion.realtime.command.token.Grant;
import io.elysion.realtime.command.token.Role;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Inspection;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.StateVector;
import io.elysion.realtime.shared.crdt.Update;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Each test scripts a client, whose id is 7, and checks the verdict on each message that real Yjs makes of it. */
class ElysionSessionPolicyTest {
    private static final int MAX_UPDATE_BYTES = 1000;
    private static final String PRELUDE = """
            const events = [];
            const emit = (kind, bytes) => events.push({ kind, bytes: Buffer.from(bytes).toString('base64') });
            const thread = (text = 'Hi') => new Y.Map([['replies', Y.Array.from([new Y.Map([['text', text]])])]]);
            const board = new Y.Doc();
            board.clientID = 100;
            board.on('update', (update) => emit('board', update));
            board.getMap('elements').set('box', { x: 0 });
            board.getMap('session').set('timer', 60);
            const addComments = () => board.getMap('session').set('comments', new Y.Map([['old', thread()]]));
            if (withComments) addComments();
            const doc = new Y.Doc();
            Y.applyUpdate(doc, Y.encodeStateAsUpdate(board));
            doc.clientID = 7;
            let online = true;
            doc.on('update', (update) => online && emit('update', update));
            const offline = (act) => { online = false; act(); online = true; };
            const step2 = () => emit('step2', Y.encodeStateAsUpdate(doc));
            const elements = doc.getMap('elements');
            const session = doc.getMap('session');
            const comments = session.get('comments');
            """;

    private final FakeBoard board = new FakeBoard();
    private final RefusedUpdates refused = new RefusedUpdates(new SimpleMeterRegistry());
    private final AtomicInteger remembered = new AtomicInteger();
    private boolean withComments = true;
    private boolean wasJustRefused;

    @AfterEach
    void closeReplica() {
        board.replica.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "comments.set('new', thread())",
                "comments.get('old').get('replies').push([new Y.Map([['text', 'Yes']])])",
                "comments.get('old').set('resolved', true)",
                "comments.delete('old')",
                "emit('update', [0, 0])",
                "step2()",
                "board.getMap('session').get('comments').delete('old'); comments.get('old').set('resolved', true)",
                "offline(() => { comments.set('new', thread()); comments.delete('new'); }); step2()"
            })
    void aViewerMay(String script) {
        assertThat(verdictsOn(Role.VIEWER, script)).containsExactly("accept");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "elements.set('new', {})",
                "elements.set('box', { x: 1 })",
                "elements.delete('box')",
                "session.set('timer', 1)",
                "session.delete('timer')",
                "session.set('presenter', 'me')",
                "doc.getText('text').insert(0, 'Hi')",
                "doc.getMap('files').set('comments', new Y.Map())",
                "session.set('comments', new Y.Map())",
                "session.delete('comments')",
                "doc.transact(() => { comments.set('new', thread()); elements.set('new', {}); })",
                "doc.transact(() => { elements.set('new', {}); elements.delete('new'); })",
                "board.getMap('elements').set('lost', 1); elements.set('lost', 2)",
                "comments.set('new', thread('x'.repeat(1000)))",
                "offline(() => elements.set('new', {})); step2()"
            })
    void aViewerMayNot(String script) {
        assertThat(verdictsOn(Role.VIEWER, script)).containsExactly("drop");
    }

    @Test
    void aViewerMayCreateMissingCommentsOnlyAsAMap() {
        withComments = false;
        assertThat(verdictsOn(Role.VIEWER, "session.set('comments', {})")).containsExactly("drop");
        assertThat(verdictsOn(Role.VIEWER, "session.set('comments', new Y.Array())"))
                .containsExactly("drop");
        assertThat(verdictsOn(Role.VIEWER, "session.set('comments', new Y.Map([['new', thread()]]))"))
                .containsExactly("accept");
    }

    @Test
    void theLoserOfARaceToCreateCommentsStartsAfreshOnceItHasSomethingToSay() {
        withComments = false;
        assertThat(verdictsOn(Role.VIEWER, "addComments(); session.set('comments', new Y.Map()).set('new', thread())"))
                .containsExactly("drop", "comment_stuck");
        assertThat(verdictsOn(Role.VIEWER, "addComments(); session.set('comments', new Y.Map([['new', thread()]]))"))
                .containsExactly("comment_stuck");
    }

    @Test
    void aViewerCannotUseUpTheClocksOfAnotherPerson() {
        String writes = "emit('update', [1, 1, 7, 0, 0, 100, 0]); comments.set('new', thread())";
        board.owners.put(7L, "bob");
        assertThat(verdictsOn(Role.VIEWER, writes)).containsExactly("drop", "drop");

        board.owners.put(7L, "ann");
        assertThat(verdictsOn(Role.VIEWER, "comments.set('new', thread())")).containsExactly("accept");
    }

    @ParameterizedTest
    @ValueSource(strings = {"elements.set('shape' + n, {})", "elements.set('box', { x: n })"})
    void theTwentyFirstRefusalClosesAlthoughAllButTheFirstHaveAGap(String write) {
        List<String> verdicts = verdictsOn(Role.VIEWER, "for (let n = 0; n < 21; n++) " + write);
        assertThat(verdicts.subList(0, 20)).containsOnly("drop");
        assertThat(verdicts.getLast()).isEqualTo("viewer_writes");
    }

    @Test
    void aGapThatMayBeTheServersFaultNeverCounts() {
        board.mayLackEdits = true;
        String script =
                "offline(() => elements.set('new', {})); for (let n = 0; n < 30; n++) comments.set('t' + n, thread())";
        assertThat(verdictsOn(Role.VIEWER, script)).hasSize(30).containsOnly("accept");
        assertThat(verdictsOn(Role.VIEWER, script + "; events.length = 3; step2()"))
                .containsExactly("drop");
    }

    @Test
    void aCommentWithAGapAsksForWhatIsMissing() {
        assertThat(verdictsOn(
                        Role.VIEWER,
                        "offline(() => comments.set('a', thread())); comments.set('b', thread()); step2()"))
                .containsExactly("accept", "accept");
    }

    @Test
    void aCommentBehindARefusedWriteResetsTheCanvasAlsoAfterAReconnect() {
        String writes = "elements.set('new', {}); comments.set('new', thread());";
        assertThat(verdictsOn(Role.VIEWER, writes)).containsExactly("drop", "comment_stuck");
        assertThat(verdictsOn(Role.VIEWER, "offline(() => {" + writes + "}); step2()"))
                .containsExactly("comment_stuck");
    }

    @Test
    void aRetiredClientIdOrAWrittenGenerationMarksAStaleCopy() {
        assertThat(verdictsOn(
                        Role.OWNER, "doc.getMap('meta').set('grid', 1); doc.getMap('meta').set('generation', 'mine')"))
                .containsExactly("accept", "stale_copy");

        board.retired.add(7L);
        assertThat(verdictsOn(Role.EDITOR, "elements.set('new', {})")).containsExactly("stale_copy");
        assertThat(policy(Role.VIEWER).refusalToSync(StateVector.scan(new byte[] {1, 7, 1}), board))
                .isEqualTo(ElysionClose.STALE_COPY);
        assertThat(policy(Role.VIEWER).refusalToSync(StateVector.scan(new byte[] {1, 8, 1}), board))
                .isNull();
    }

    @Test
    void syncStepTwoIsSparedUnlessItBringsAChangeThatIsTooLarge() {
        String manySmall =
                "doc.transact(() => { for (let n = 0; n < 20; n++) elements.set('s' + n, 'x'.repeat(100)); })";
        String asStep2 = "offline(() => " + manySmall + "); step2()";

        assertThat(verdictsOn(Role.EDITOR, asStep2)).containsExactly("accept");
        assertThat(verdictsOn(Role.EDITOR, "offline(() => elements.set('huge', 'x'.repeat(1000))); step2()"))
                .containsExactly("too_large");
        assertThat(verdictsOn(Role.EDITOR, manySmall)).containsExactly("too_large");
        assertThat(remembered).hasValue(2);

        wasJustRefused = true;
        assertThat(verdictsOn(Role.EDITOR, asStep2)).containsExactly("too_large");
        assertThat(verdictsOn(Role.EDITOR, "offline(() => elements.set('small', 1)); step2()"))
                .containsExactly("accept");
        assertThat(refused.tooLarge().count()).isEqualTo(3);
    }

    private ElysionSessionPolicy policy(Role role) {
        SizeRule sizes = new SizeRule(MAX_UPDATE_BYTES, refused, () -> wasJustRefused, remembered::incrementAndGet);
        return new ElysionSessionPolicy(new Grant("ann", "board", role), new Author("ann", null), null, false, sizes);
    }

    private List<String> verdictsOn(Role role, String script) {
        board.replica.close();
        board.replica = new Replica();
        ElysionSessionPolicy policy = policy(role);
        List<String> verdicts = new ArrayList<>();
        for (JsonNode event : YjsScript.run("const withComments = " + withComments + ";" + PRELUDE + script
                + "; console.log(JSON.stringify(events))")) {
            Update update = Update.scan(event.get("bytes").binaryValue());
            String kind = event.get("kind").stringValue();
            Verdict verdict = Verdict.ACCEPT;
            Inspection inspection = board.replica.inspect(update);
            if (!kind.equals("board")) {
                verdict = policy.screen(update.size(), kind.equals("step2"));
                if (verdict instanceof Verdict.Accept) {
                    verdict = policy.judge(new Submission(update, inspection, kind.equals("step2")), board);
                }
                verdicts.add(
                        switch (verdict) {
                            case Verdict.Accept accept -> "accept";
                            case Verdict.Defer defer -> throw new AssertionError("Elysion defers nothing");
                            case Verdict.Drop drop -> "drop";
                            case Verdict.Close close -> close.reason().label();
                        });
            }
            if (verdict instanceof Verdict.Accept && inspection instanceof Change change) {
                board.replica.apply(change);
            }
        }
        return verdicts;
    }

    private static final class FakeBoard implements BoardView {
        final Map<Long, String> owners = new HashMap<>();
        final Set<Long> retired = new HashSet<>();
        Replica replica = new Replica();
        boolean mayLackEdits;

        @Override
        public Replica replica() {
            return replica;
        }

        @Override
        public boolean exists() {
            return true;
        }

        @Override
        public String generation() {
            return "";
        }

        @Override
        public boolean isRetired(long client) {
            return retired.contains(client);
        }

        @Override
        public boolean predatesRebuild(Change change) {
            return false;
        }

        @Override
        public String writerOf(long client) {
            return ownerOf(client);
        }

        @Override
        public String ownerOf(long client) {
            return owners.get(client);
        }

        @Override
        public boolean mayLackEdits() {
            return mayLackEdits;
        }
    }
}
