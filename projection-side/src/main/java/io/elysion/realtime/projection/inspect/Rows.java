package io.elysion.realtime.projection.inspect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Filters entries, and joins those of one gesture into a row. A row ends when anyone begins something else. */
final class Rows {
    private final Timeline.Query query;
    private final boolean mayOverlap;
    private final List<Activity> rows = new ArrayList<>();
    private final Map<Optional<String>, Integer> newestByUser = new HashMap<>();

    /** The users whose newest row can still grow. */
    private final Set<Optional<String>> open = new HashSet<>();

    /**
     * @param mayOverlap whether people who drag or type at the same time have one row each. Otherwise, any entry of
     *     someone else ends a row.
     */
    Rows(Timeline.Query query, boolean mayOverlap) {
        this.query = query;
        this.mayOverlap = mayOverlap;
    }

    void add(Activity entry) {
        String key = query.key();
        Activity shown = key == null ? entry : entry.about(key);
        if ((query.user() != null && !query.user().equals(entry.user()))
                || (key != null && shown.effects().isEmpty())) {
            return;
        }
        if (!query.grouped()) {
            rows.add(shown);
        } else if (shown.description().isVisible()) {
            join(shown);
        }
    }

    private void join(Activity entry) {
        Optional<String> user = Optional.ofNullable(entry.user());
        int newest = newestByUser.getOrDefault(user, -1);
        Optional<Activity> joined =
                newest < 0 ? Optional.empty() : rows.get(newest).continuedBy(entry);
        if (joined.isPresent() && open.contains(user)) {
            rows.set(newest, joined.get());
            return;
        }
        if (joined.isEmpty() || !mayOverlap) {
            open.clear();
        }
        open.add(user);
        newestByUser.put(user, rows.size());
        rows.add(entry);
    }

    boolean isFull() {
        return rows.size() >= query.limit();
    }

    /** In the order of their last entries. */
    List<Activity> toList() {
        return rows.stream()
                .sorted(Comparator.comparingLong(Activity::position))
                .toList();
    }
}
