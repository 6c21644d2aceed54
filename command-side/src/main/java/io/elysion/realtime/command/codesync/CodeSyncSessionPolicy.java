package io.elysion.realtime.command.codesync;

import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.session.BoardView;
import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.command.session.CloseReason;
import io.elysion.realtime.command.session.Outcome;
import io.elysion.realtime.command.session.RefusedUpdates;
import io.elysion.realtime.command.session.SaveState;
import io.elysion.realtime.command.session.SaveStateFrame;
import io.elysion.realtime.command.session.SessionPolicy;
import io.elysion.realtime.command.session.Socket;
import io.elysion.realtime.command.session.Submission;
import io.elysion.realtime.command.session.Verdict;
import io.elysion.realtime.command.token.Role;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.codesync.Uuids;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Unchanged;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.elysion.realtime.shared.wire.Frames;
import io.elysion.realtime.shared.wire.MalformedException;
import io.elysion.realtime.shared.wire.Message;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The rules for one CodeSync socket. Besides the messages of y-protocols, there are two:
 *
 * <pre>
 * to the browser    4 varString({"status", "revision", "savedAt"}, with "message" for an error)
 * from the browser  5 varString(the id of a file that it wants to open)
 * </pre>
 */
final class CodeSyncSessionPolicy implements SessionPolicy {
    private static final RareWarning FILES_FAILED =
            new RareWarning(LoggerFactory.getLogger(CodeSyncSessionPolicy.class));

    private static final int SAVE_STATE = 4;
    private static final int OPEN_FILE = 5;

    /** Further requests are ignored. The browser repeats them whenever the registry of files changes. */
    private static final int MAX_FILES_OPENING = 8;

    /**
     * A browser may edit a file that this node does not know yet. The first time, the room's files are read from
     * Supabase again; after that, such an edit closes the socket.
     */
    private enum FileCheck {
        NOT_STARTED,
        RUNNING,
        DONE
    }

    private final Person person;
    private final Author author;
    private final BoardHandle room;
    private final Socket socket;
    private final RoomFiles files;
    private final Scheduler scheduler;
    private final RefusedUpdates refused;
    private final FileRules rules = new FileRules();
    private final Set<String> opening = ConcurrentHashMap.newKeySet();
    private volatile Role role;
    private volatile FileCheck fileCheck = FileCheck.NOT_STARTED;

    CodeSyncSessionPolicy(
            Person person,
            Author author,
            Role role,
            BoardHandle room,
            Socket socket,
            RoomFiles files,
            Scheduler scheduler,
            RefusedUpdates refused) {
        this.person = person;
        this.author = author;
        this.role = role;
        this.room = room;
        this.socket = socket;
        this.files = files;
        this.scheduler = scheduler;
        this.refused = refused;
    }

    /**
     * Applies the role that a membership check found, or closes the socket if it found none. Any thread may call it.
     */
    void rechecked(Optional<Role> found) {
        role = found.orElse(Role.VIEWER);
        if (found.isEmpty()) {
            socket.close(CodeSyncClose.REVOKED);
        }
    }

    @Override
    public Author author() {
        return author;
    }

    @Override
    public boolean mayEdit() {
        return role.mayEdit();
    }

    @Override
    public boolean echoesUpdates() {
        return true;
    }

    @Override
    public Verdict judge(Submission submission, BoardView board) {
        if (!mayEdit()) {
            return submission.inspection() instanceof Unchanged ? Verdict.ACCEPT : Verdict.DROP;
        }
        if (!(submission.inspection() instanceof Change change)) {
            return Verdict.ACCEPT;
        }
        return switch (rules.check(change, board.replica())) {
            case ALLOWED -> Verdict.ACCEPT;
            case FILE_TOO_LARGE -> {
                refused.tooLarge().increment();
                yield Verdict.DROP;
            }
            case OTHER_FILES -> checkFiles(submission, board);
            case FOREIGN -> new Verdict.Close(CodeSyncClose.MALFORMED);
        };
    }

    private Verdict checkFiles(Submission submission, BoardView board) {
        if (fileCheck == FileCheck.DONE) {
            return new Verdict.Close(board.mayLackEdits() ? CodeSyncClose.CATCHING_UP : CodeSyncClose.MALFORMED);
        }
        if (fileCheck == FileCheck.NOT_STARTED) {
            fileCheck = FileCheck.RUNNING;
            CompletableFuture<Boolean> settled = new CompletableFuture<>();
            withFiles(() -> {
                judgeAgain(submission.update());
                settled.complete(true);
            });
            return new Verdict.Defer(settled);
        }
        return Verdict.DROP;
    }

    private void judgeAgain(Update update) {
        files.reconcile(room);
        fileCheck = FileCheck.DONE;
        if (room.submit(this, update.bytes()).join() instanceof Outcome.Rejected rejected) {
            socket.close(rejected.reason());
        }
    }

    @Override
    public void onOtherMessage(Message.Other message) {
        if (message.type() != OPEN_FILE) {
            throw new MalformedException("Unknown type of message");
        }
        String file = Uuids.canonical(message.payload().readVarString())
                .orElseThrow(() -> new MalformedException("Not a file id"));
        if (mayEdit() && opening.size() < MAX_FILES_OPENING && opening.add(file)) {
            withFiles(() -> {
                files.open(room, author, file);
                opening.remove(file);
            });
        }
    }

    /**
     * Runs work that reads Supabase. If it fails the socket is closed, and the browser asks again when it reconnects.
     */
    private void withFiles(Runnable work) {
        scheduler.executeBlocking(() -> {
            try (Author.Scope scope = author.inLogs()) {
                try {
                    work.run();
                } catch (RuntimeException e) {
                    FILES_FAILED
                            .next()
                            .addKeyValue("boardId", room.id().name())
                            .setCause(e)
                            .log("A room's files could not be read");
                    socket.close(CodeSyncClose.UNAVAILABLE);
                }
            }
        });
    }

    @Override
    public CloseReason closeFor(CloseCause cause) {
        return CodeSyncClose.of(cause);
    }

    /** CodeSync has no message for a full room. The browser sees only that the save state turns to an error. */
    @Override
    public byte @Nullable [] boardIsFull(Outcome.BoardFull full) {
        refused.boardFull().increment();
        return null;
    }

    @Override
    public byte[] saveStateFrame(SaveState state) {
        ObjectNode json = SaveStateFrame.json(state);
        if (state.status() == SaveState.Status.ERROR) {
            json.put("message", "The latest edits have not been saved yet");
        }
        return Frames.of(SAVE_STATE, JsonMapper.shared().writeValueAsBytes(json));
    }

    @Override
    public String presentedAs(String state) {
        return person.present(state);
    }
}
