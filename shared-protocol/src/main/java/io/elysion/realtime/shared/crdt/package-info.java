/**
 * The CRDT engine. {@link io.elysion.realtime.shared.crdt.Update} scans bytes, the outline says what they would change,
 * and only then does a {@link io.elysion.realtime.shared.crdt.Replica} keep them.
 */
@NullMarked
package io.elysion.realtime.shared.crdt;

import org.jspecify.annotations.NullMarked;
