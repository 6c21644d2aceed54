package io.elysion.realtime.shared.crdt.diff;

import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.SharedNode;
import io.elysion.realtime.shared.crdt.content.SharedText;
import java.util.Arrays;

/** A sample of what a shared type holds at any depth, to tell how alike two types are without comparing them in full. */
final class Profile {

    private static final int MAX_FEATURES = 1024;
    private static final long THREE_CHARACTERS = (1L << (3 * Character.SIZE)) - 1;

    private final String type;
    private final int hash;

    /** Hashes of values with their keys, and of each three characters in a row. */
    private int[] features = new int[8];

    private int size;

    Profile(Content content) {
        type = Sequence.typeOf(content);
        hash = content.hashCode();
        collect("", content);
        Arrays.sort(features, 0, size);
    }

    int size() {
        return size;
    }

    boolean isSameType(Profile other) {
        return type.equals(other.type);
    }

    boolean looksEqual(Profile other) {
        return hash == other.hash;
    }

    /** How many features both have. */
    int shared(Profile other) {
        int shared = 0;
        for (int i = 0, j = 0; i < size && j < other.size; ) {
            int order = Integer.compare(features[i], other.features[j]);
            shared += order == 0 ? 1 : 0;
            i += order <= 0 ? 1 : 0;
            j += order >= 0 ? 1 : 0;
        }
        return shared;
    }

    private void collect(String key, Content content) {
        if (size == MAX_FEATURES) {
            return;
        }
        if (!content.isType()) {
            add(31 * key.hashCode() + content.hashCode());
            return;
        }
        SharedNode node = SharedNode.of(content);
        node.attributes().forEach(this::collect);
        for (SharedText.Run run : node.runs()) {
            switch (run) {
                case SharedText.Characters characters -> collect(characters.text());
                case SharedText.Embedded item -> collect(key, item.content());
            }
        }
    }

    private void collect(String text) {
        long recent = 0;
        for (int i = 0; i < text.length() && size < MAX_FEATURES; i++) {
            recent = ((recent << Character.SIZE) | text.charAt(i)) & THREE_CHARACTERS;
            add((int) (recent % Integer.MAX_VALUE));
        }
    }

    private void add(int feature) {
        if (size == features.length) {
            features = Arrays.copyOf(features, 2 * size);
        }
        features[size++] = feature;
    }
}
