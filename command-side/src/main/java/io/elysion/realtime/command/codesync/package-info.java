/** The endpoint {@code /rooms/<uuid>}, which takes the place of CodeSync's collaboration service. */
@NullMarked
package io.elysion.realtime.command.codesync;

import org.jspecify.annotations.NullMarked;
