package io.elysion.realtime.ops.console;

import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.limit.Usage;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The limits of the document types that this node has. Nodes of one fleet are taken to share them. */
record BoardLimits(Map<Namespace, DocumentType> types) {
    /** Time for the save itself. */
    private static final Duration SLACK = Duration.ofSeconds(5);

    /** Null if this node does not have the type. */
    @Nullable
    Integer maxBytes(Namespace namespace) {
        return policyOf(namespace)
                .map(policy -> Math.toIntExact(policy.maxDocumentBytes()))
                .orElse(null);
    }

    long nearlyFullAt(Namespace namespace) {
        Integer max = maxBytes(namespace);
        return max == null ? Long.MAX_VALUE : Usage.nearAt(max);
    }

    Duration lateAfter(Namespace namespace) {
        return policyOf(namespace)
                .map(policy -> policy.saveTiming().maxWait().plus(SLACK))
                .orElse(SLACK);
    }

    boolean compacts(Namespace namespace) {
        return policyOf(namespace)
                .filter(policy -> policy.compactAboveBytes() > 0)
                .isPresent();
    }

    private Optional<BoardPolicy> policyOf(Namespace namespace) {
        return Optional.ofNullable(types.get(namespace)).map(DocumentType::policy);
    }
}
