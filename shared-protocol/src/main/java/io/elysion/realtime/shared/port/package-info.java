/** What each side needs from the other, since neither may import the other. */
@NullMarked
package io.elysion.realtime.shared.port;

import org.jspecify.annotations.NullMarked;
