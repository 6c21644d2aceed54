/** Finds what two lists or texts have in common, at a bounded cost. It knows content, and nothing of ids or updates. */
@NullMarked
package io.elysion.realtime.shared.crdt.diff;

import org.jspecify.annotations.NullMarked;
