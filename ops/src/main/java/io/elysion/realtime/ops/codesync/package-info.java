/** The doctor's check of CodeSync's Supabase project. */
@NullMarked
package io.elysion.realtime.ops.codesync;

import org.jspecify.annotations.NullMarked;
