package io.elysion.realtime.command.elysion;

import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.command.document.RelayExtension;
import io.elysion.realtime.shared.board.GenerationKey;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.elysion.ElysionLayout;
import io.elysion.realtime.shared.wire.Frames;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What Elysion's boards have in common. */
public record ElysionBoards(BoardPolicy policy) implements DocumentType {

    static final String VOTING = "voting";
    static final String RESTORED = "restored";

    private static final Map<String, Integer> MESSAGE_TYPES = Map.of(VOTING, 5, RESTORED, 6);

    @Override
    public Namespace namespace() {
        return ElysionLayout.NAMESPACE;
    }

    @Override
    public GenerationKey generationKey() {
        return ElysionLayout.GENERATION;
    }

    @Override
    public RelayExtension relayExtension(RelayExtension.Host board) {
        return new NodeJsPeers(board);
    }

    @Override
    public byte @Nullable [] announcementFrame(String type, byte[] data) {
        Integer messageType = MESSAGE_TYPES.get(type);
        return messageType == null ? null : Frames.of(messageType, data);
    }
}
