/** The port for threads, time and chance. A node runs on real ones, and the simulator on one thread and a seed. */
@NullMarked
package io.elysion.realtime.shared.runtime;

import org.jspecify.annotations.NullMarked;
