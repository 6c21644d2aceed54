/** What both sides know of CodeSync: the layout of a room's document, and the way to its Supabase project. */
@NullMarked
package io.elysion.realtime.shared.codesync;

import org.jspecify.annotations.NullMarked;
