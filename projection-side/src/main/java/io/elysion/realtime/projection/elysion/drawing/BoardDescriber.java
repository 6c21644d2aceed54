package io.elysion.realtime.projection.elysion.drawing;

import io.elysion.realtime.projection.describe.Effect;
import io.elysion.realtime.projection.describe.Replacement;
import io.elysion.realtime.shared.board.GenerationKey;
import io.elysion.realtime.shared.crdt.Place;
import io.elysion.realtime.shared.elysion.ElysionLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Describes an Elysion board: a drawing with comment threads, which may have been rebuilt. */
public final class BoardDescriber extends DrawingDescriber {
    @Override
    public @Nullable String entryAround(Place place) {
        return place.isInside(CommentEffect.ROOT, CommentEffect.KEY) ? CommentEffect.KEY : super.entryAround(place);
    }

    @Override
    public List<Effect> effectsOf(Replacement value) {
        return value.root().equals(CommentEffect.ROOT) && CommentEffect.KEY.equals(value.key())
                ? CommentEffect.between(value.before(), value.after())
                : super.effectsOf(value);
    }

    @Override
    public boolean hides(String root, @Nullable String key, @Nullable JsonNode before, @Nullable JsonNode after) {
        GenerationKey generation = ElysionLayout.GENERATION;
        return (generation.root().equals(root) && generation.key().equals(key))
                || super.hides(root, key, before, after);
    }

    @Override
    public List<String> exportFormats() {
        return List.of(JSON, EXCALIDRAW);
    }

    @Override
    public String relayingServer() {
        return "the Node.js service";
    }
}
