package io.elysion.realtime.shared.crdt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.elysion.realtime.shared.crdt.content.Binary;
import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.Json;
import io.elysion.realtime.shared.crdt.content.SharedArray;
import io.elysion.realtime.shared.crdt.content.SharedMap;
import io.elysion.realtime.shared.crdt.content.SharedText;
import io.elysion.realtime.shared.crdt.content.Value;
import io.elysion.realtime.shared.crdt.content.XmlElement;
import io.elysion.realtime.shared.crdt.content.XmlFragment;
import io.elysion.realtime.shared.crdt.content.XmlText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.IntNode;

/** How small the edit is. {@link RandomRestoreTest} shows that it is right. */
class SmallestEditTest {

    private static final String ROOT = "root";

    /** In characters, values, types and marks. What lies in a deleted type is not counted apart from it. */
    private record Size(int written, int deleted) {}

    private final Replica live = new Replica();
    private final Random random = new Random(1);

    @AfterEach
    void close() {
        live.close();
    }

    @ParameterizedTest
    @CsvSource({
        "one tvo three, one two three, 1, 1",
        "a red fox and a red hen, a blue fox and a blue hen, 8, 6",
        "misspeledwordwithtwoerors, misspelledwordwithtwoerrors, 2, 0",
        "今天天气很好我们去公园, 今天天气不好我们去商店, 3, 3",
        "a😀b, a😁b, 2, 2",
        "😀, 🨀, 2, 2"
    })
    void aTextChangesOnlyWhereItDiffers(String before, String after, int written, int deleted) {
        become(SharedText.plain(before));

        assertThat(become(SharedText.plain(after))).isEqualTo(new Size(written, deleted));
    }

    @Test
    void anyTextBecomesAnyOther() {
        List<String> pieces = List.of("\n", " ", "a", "b", "😀", "😁", "🨀", "\uFFFC");
        for (int round = 0; round < 300; round++) {
            become(SharedText.plain(join(random.nextInt(30), i -> pieces.get(random.nextInt(pieces.size())))));
        }
    }

    @Test
    void aChangeOfFormatWritesOnlyMarks() {
        become(SharedText.plain("one two three"));

        assertThat(become(withBold("one ", "two", " three"))).isEqualTo(new Size(2, 0));
        assertThat(become(withBold("one ", "2", " three"))).isEqualTo(new Size(1, 3));
        assertThat(become(withBold("one ", "2 three", "!"))).isEqualTo(new Size(2, 1));
        assertThat(become(SharedText.plain("one 2 three!"))).isEqualTo(new Size(0, 2));
    }

    @Test
    void aParagraphIsEditedIntoTheOneThatItResembles() {
        become(paragraphs("The first pont", "The second pont", ""));

        assertThat(become(paragraphs("", "New", "The first point", "The second point")))
                .isEqualTo(new Size(2 + 5 + 1 + 1, 1));
    }

    @Test
    void aNestedValueChangesAlone() {
        IntFunction<Content> notebook = count -> new SharedMap(Map.of(
                "cells",
                new SharedArray(List.of(
                        new SharedMap(Map.of("source", SharedText.plain("x = 1"), "count", number(count))),
                        new SharedMap(Map.of("source", SharedText.plain("y = 2")))))));
        become(notebook.apply(1));

        assertThat(become(notebook.apply(2))).isEqualTo(new Size(1, 1));
    }

    @Test
    void ofEqualItemsARestoreRemovesTheOneThatWasAdded() {
        become(paragraphs("same"));
        Structure past = live.structure();
        become(paragraphs("same", "other"));
        become(paragraphs("changed", "other"));
        become(paragraphs("changed", "same"));
        Id first = past.root(ROOT).list().getFirst().id();

        live.merge(live.prepare(new Draft().restore(ROOT, past)));

        assertThat(live.structure().root(ROOT).list().stream().filter(Item::isCounted))
                .extracting(Item::id)
                .containsExactly(first);
    }

    @Test
    void aRestoredParagraphTakesOverItsCopyButNoUnrelatedOne() {
        become(paragraphs("Buy milk and eggs"));
        Structure past = live.structure();
        become(SharedMap.EMPTY);
        become(paragraphs("Call the plumber"));
        assertThat(apply(new Draft().restore(ROOT, past))).isEqualTo(new Size(2 + 17, 1));

        become(paragraphs("Buy milk and egs"));
        assertThat(apply(new Draft().restore(ROOT, past))).isEqualTo(new Size(1, 0));
    }

    @Test
    void aRestoreLeavesPermanentUserDataAtAnyDepth() {
        Content ann = userRecord(1);
        become(new SharedMap(Map.of("people", new SharedMap(Map.of("ann", ann)), "title", Value.of("old"))));
        Structure past = live.structure();
        Content people = new SharedMap(Map.of("ann", userRecord(1, 2), "bob", userRecord(3)));
        become(new SharedMap(Map.of("people", people, "title", Value.of("new"))));

        apply(new Draft().restore(ROOT, past));

        assertThat(live.entries(ROOT)).isEqualTo(Map.of("people", people, "title", Value.of("old")));
    }

    @Test
    void aRestoreToBeforeTheMapOfUsersWasMadeRemovesAllButItsRecords() {
        become(new SharedMap(Map.of("title", Value.of("old"))));
        Structure past = live.structure();
        Content people = new SharedMap(Map.of("ann", userRecord(1)));
        become(new SharedMap(Map.of("app", new SharedMap(Map.of("people", people, "theme", Value.of("dark"))))));

        apply(new Draft().restore(ROOT, past));

        assertThat(live.entries(ROOT))
                .isEqualTo(Map.of("app", new SharedMap(Map.of("people", people)), "title", Value.of("old")));
    }

    @Test
    void aLongTextWithManyChangedLinesKeepsTheRest() {
        become(SharedText.plain(join(20_000, i -> "line " + i + " is right\n")));

        assertThat(become(SharedText.plain(
                        join(20_000, i -> "line " + i + (i % 5 == 0 ? " is Right\n" : " is right\n")))))
                .isEqualTo(new Size(4000, 4000));
    }

    @Test
    void thousandsOfParagraphsThatAllDifferAreEachEditedInPlace() {
        become(paragraphs(IntStream.range(0, 3000).mapToObj(i -> "Item " + i).toArray(String[]::new)));

        Size size = become(paragraphs(IntStream.range(0, 3000)
                .filter(i -> i % 100 != 7)
                .mapToObj(i -> "Item " + i + "!")
                .toArray(String[]::new)));

        assertThat(size).isEqualTo(new Size(2970, 30));
    }

    /** An unbounded diff would compare about 10¹¹ pairs of words. */
    @Test
    void largeTextsWithNothingInCommonButTheirWordsGetAnEdit() {
        become(SharedText.plain(join(400_000, i -> random.nextBoolean() ? "a " : "b ")));

        become(SharedText.plain(join(400_000, i -> random.nextBoolean() ? "a " : "b ")));
    }

    @Test
    void anEditThatWouldSplitAHugeStructTooOftenStaysQuickToApply() {
        become(new SharedArray(
                IntStream.range(0, 100_000).mapToObj(SmallestEditTest::number).toList()));
        Content wanted = new SharedArray(IntStream.range(0, 100_000)
                .mapToObj(i -> number(i % 4 == 0 ? -i : i))
                .toList());

        Change change = (Change) live.inspect(live.prepare(new Draft().replace(ROOT, wanted)));

        assertThat(change.deletes().byClient().values())
                .singleElement()
                .satisfies(ranges -> assertThat(ranges.count()).isLessThan(17_000));
    }

    @Test
    void aDraftNamesARootEitherWholeOrInParts() {
        assertThatThrownBy(() -> new Draft().remove(ROOT, "key").replace(ROOT, SharedMap.EMPTY))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> new Draft().replace(ROOT, SharedMap.EMPTY).remove(ROOT, "key"))
                .isInstanceOf(IllegalArgumentException.class);
    }

    private Size become(Content wanted) {
        Size size = apply(new Draft().replace(ROOT, wanted));
        assertThat(live.content(ROOT)).isEqualTo(wanted.equals(SharedText.plain("")) ? SharedMap.EMPTY : wanted);
        return size;
    }

    private Size apply(Draft draft) {
        if (!(live.inspect(live.prepare(draft)) instanceof Change change)) {
            return new Size(0, 0);
        }
        Size size = new Size(
                change.writes().stream().mapToInt(Write::length).sum(),
                change.deletions().stream().mapToInt(Deletion::length).sum());
        live.apply(change);
        return size;
    }

    private static String join(int count, IntFunction<String> piece) {
        return IntStream.range(0, count).mapToObj(piece).collect(Collectors.joining());
    }

    private static Content number(int number) {
        return Value.of(IntNode.valueOf(number));
    }

    private static Content withBold(String before, String bold, String after) {
        return new SharedText(
                List.of(
                        new SharedText.Characters(before, Map.of()),
                        new SharedText.Characters(bold, Map.of("bold", new Json("true"))),
                        new SharedText.Characters(after, Map.of())),
                Map.of());
    }

    private static Content paragraphs(String... texts) {
        List<Content> paragraphs = new ArrayList<>();
        for (String text : texts) {
            paragraphs.add(new XmlElement("p", Map.of(), List.of(new XmlText(SharedText.plain(text)))));
        }
        return new XmlFragment(paragraphs);
    }

    private static Content userRecord(int... clients) {
        return new SharedMap(Map.of(
                "ids",
                new SharedArray(Arrays.stream(clients)
                        .mapToObj(SmallestEditTest::number)
                        .toList()),
                "ds",
                new SharedArray(List.of(new Binary(new byte[1])))));
    }
}
