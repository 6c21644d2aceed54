package io.elysion.realtime.projection.codesync;

import io.elysion.realtime.projection.describe.Describer;
import io.elysion.realtime.projection.describe.Effect;
import io.elysion.realtime.shared.codesync.RoomLayout;

/** Names a room's texts by their files. */
public final class RoomDescriber extends Describer {
    @Override
    public String nameOf(String root) {
        String file = RoomLayout.fileOf(root);
        return file == null ? root : "file " + file;
    }

    @Override
    public boolean concerns(Effect effect, String name) {
        return effect.concerns(name) || effect.root().equals(RoomLayout.textOf(name));
    }
}
