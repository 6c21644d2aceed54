package io.elysion.realtime.command.codesync;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.command.codesync.FileRules.Finding;
import io.elysion.realtime.shared.codesync.FileRows;
import io.elysion.realtime.shared.codesync.RoomLayout;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Draft;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Seed;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.crdt.content.SharedText;
import io.elysion.realtime.shared.crdt.content.Value;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FileRulesTest {
    private static final String FILE = "00000000-0000-4000-8000-000000000001";
    private static final String TEXT = RoomLayout.textOf(FILE);
    private static final int MAX = RoomLayout.MAX_FILE_BYTES;

    @AutoClose
    private final Replica room = new Replica();

    private final FileRules rules = new FileRules();

    @Test
    void aFileMayGrowToExactlyOneMiB() {
        open("x".repeat(MAX - 2));

        assertThat(check(typed("é"))).isEqualTo(Finding.ALLOWED);
        assertThat(check(typed("é!"))).isEqualTo(Finding.FILE_TOO_LARGE);
    }

    @Test
    void aLargeTextOfWideCharactersMayBeReplacedByAnother() {
        open("字".repeat(340_000));

        assertThat(check(replaced(TEXT, "文".repeat(345_000)))).isEqualTo(Finding.ALLOWED);
        assertThat(check(replaced(TEXT, "文".repeat(350_000)))).isEqualTo(Finding.FILE_TOO_LARGE);
    }

    @Test
    void deletedWideCharactersMakeRoomForAllTheirBytes() {
        open("字".repeat(340_000));
        room.merge(replaced(TEXT, ""));

        assertThat(check(typed("x".repeat(MAX)))).isEqualTo(Finding.ALLOWED);
    }

    @Test
    void aFileThatIsOverTheLimitMayShrink() {
        open("x".repeat(MAX + 100));

        assertThat(check(replaced(TEXT, "y".repeat(MAX + 50)))).isEqualTo(Finding.ALLOWED);
        assertThat(check(typed("y"))).isEqualTo(Finding.FILE_TOO_LARGE);
    }

    @Test
    void theRegistryAndOtherRoomsFilesAreNotAnEditorsToWrite() {
        open("text");

        assertThat(List.of(
                        room.prepare(new Draft().remove(RoomLayout.REGISTRY, FILE)),
                        room.prepare(new Draft().set(RoomLayout.REGISTRY, FILE, Value.of(false))),
                        replaced(RoomLayout.textOf(UUID.randomUUID().toString()), "text")))
                .map(this::check)
                .containsOnly(Finding.OTHER_FILES);
    }

    @Test
    void anythingButAFilesTextIsForeign() {
        open("text");

        assertThat(List.of(replaced("notes", "text"), room.prepare(new Draft().set(TEXT, "key", Value.of(true)))))
                .map(this::check)
                .containsOnly(Finding.FOREIGN);
    }

    @Test
    void aLateEditToADeletedFileIsTakenAndLaterCleared() {
        open("");
        room.merge(FileEdits.remove(room, Set.of(FILE)));
        assertThat(RoomLayout.registered(room)).isEmpty();

        assertThat(check(typed("late"))).isEqualTo(Finding.ALLOWED);

        room.merge(typed("late"));
        room.merge(FileEdits.remove(room, Set.of()));
        assertThat(room.text(TEXT)).isEmpty();
        assertThat(FileEdits.remove(room, Set.of())).isNull();
    }

    @Test
    void aFileIsSeededInFullEvenIfSomeoneHasTakenItsSeedsId() {
        List<FileRows.Row> rows = List.of(new FileRows.Row(FILE, "first text"));
        long client = FileEdits.seed(room, rows).clients().iterator().next();
        room.merge(Seed.of(client, "file:other", "squat", RoomLayout.REGISTRY, "other"));

        room.merge(FileEdits.seed(room, rows));

        assertThat(room.text(TEXT)).isEqualTo("first text");
    }

    private void open(String text) {
        room.merge(FileEdits.seed(room, List.of(new FileRows.Row(FILE, text))));
    }

    private Finding check(Update update) {
        return rules.check((Change) room.inspect(update), room);
    }

    private Update replaced(String root, String text) {
        return room.prepare(new Draft().replaceList(root, SharedText.plain(text)));
    }

    private static Update typed(String text) {
        try (Replica empty = new Replica()) {
            return empty.prepare(new Draft().replaceList(TEXT, SharedText.plain(text)));
        }
    }
}
