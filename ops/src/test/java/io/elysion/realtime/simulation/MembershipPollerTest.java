package io.elysion.realtime.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.membership.MembershipPoller;
import io.elysion.realtime.command.token.Role;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.elysion.ElysionLayout;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MembershipPollerTest implements MembershipPoller.Source {
    private static final Duration INTERVAL = Duration.ofSeconds(15);
    private static final Duration ANSWER_TIME = Duration.ofSeconds(2);

    private final EventLoop loop = new EventLoop(1);
    private final Scheduler scheduler = new SimulatedProcess(loop, failure -> {
        throw new AssertionError(failure);
    });
    private final MembershipPoller poller = new MembershipPoller(this, INTERVAL, 2, scheduler);
    private final List<String> questions = new ArrayList<>();
    private final List<String> answers = new ArrayList<>();
    private boolean isDown;

    @Override
    public Optional<Role> roleOf(BoardId board, Author user) {
        questions.add(user.user() + " on " + board.name());
        scheduler.sleep(ANSWER_TIME);
        if (isDown) {
            throw new IllegalStateException("expected by the test");
        }
        return "removed".equals(user.user()) ? Optional.empty() : Optional.of(Role.VIEWER);
    }

    @Test
    void oneQuestionAnswersForAllSocketsOfAUserOnABoard() {
        watch("a", "ann");
        watch("a", "ann");
        watch("b", "removed");

        pass(18);

        assertThat(questions).containsExactlyInAnyOrder("ann on a", "removed on b");
        assertThat(answers).containsExactlyInAnyOrder("ann is viewer", "ann is viewer", "removed is nobody");
    }

    @Test
    void aSocketThatOpensDuringAQuestionDoesNotGetItsAnswer() {
        watch("a", "ann");
        pass(16);
        watch("a", "ann");
        pass(2);

        assertThat(answers).hasSize(1);
    }

    @Test
    void aFailedQuestionChangesNothingAndIsAskedAgain() {
        watch("a", "ann");
        isDown = true;
        pass(18);
        assertThat(answers).isEmpty();

        isDown = false;
        pass(17);
        assertThat(answers).containsExactly("ann is viewer");
    }

    @Test
    void noMoreCallsRunAtOnceThanAllowed() {
        List.of("a", "b", "c").forEach(board -> watch(board, "ann"));

        pass(16);
        assertThat(questions).hasSize(2);
        pass(2);
        assertThat(questions).hasSize(3);
    }

    @Test
    void aBoardIsAskedAboutOnlyWhileItHasSockets() {
        watch("a", "ann").run();
        pass(60);
        assertThat(questions).isEmpty();

        watch("a", "bob");
        pass(16);
        assertThat(questions).containsExactly("bob on a");
    }

    private Runnable watch(String board, String user) {
        BoardId id = new BoardId(ElysionLayout.NAMESPACE, board);
        // The poller asks a board for nothing but its id.
        BoardHandle handle = (BoardHandle) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {BoardHandle.class}, (proxy, method, arguments) -> id);
        return poller.watch(
                handle,
                new Author(user, null),
                role -> answers.add(user + " is " + role.map(Role::label).orElse("nobody")));
    }

    private void pass(int seconds) {
        loop.runFor(Duration.ofSeconds(seconds));
    }
}
