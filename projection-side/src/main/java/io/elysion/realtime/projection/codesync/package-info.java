/** CodeSync's part of the projection side: Supabase as a store, and how history describes and restores rooms. */
@NullMarked
package io.elysion.realtime.projection.codesync;

import org.jspecify.annotations.NullMarked;
