package io.elysion.realtime.shared.testing;

import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.board.Namespaces;
import io.elysion.realtime.shared.codesync.RoomLayout;
import io.elysion.realtime.shared.elysion.ElysionLayout;
import java.util.List;

/** The namespaces of a release, for tests that cannot see the wiring. */
public final class TestNamespaces {
    public static final Namespace DOCS = new Namespace("docs");
    public static final Namespaces ALL = new Namespaces(List.of(ElysionLayout.NAMESPACE, RoomLayout.NAMESPACE, DOCS));

    private TestNamespaces() {}
}
