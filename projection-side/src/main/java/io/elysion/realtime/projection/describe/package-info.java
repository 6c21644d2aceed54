/** Says in words what an edit did, or how two states differ. Each document type may add its own {@code Describer}. */
@NullMarked
package io.elysion.realtime.projection.describe;

import org.jspecify.annotations.NullMarked;
