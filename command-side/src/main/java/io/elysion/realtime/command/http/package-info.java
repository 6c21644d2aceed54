/** What the HTTP routes of all protocols share. */
@NullMarked
package io.elysion.realtime.command.http;

import org.jspecify.annotations.NullMarked;
