/** The boards that a node has in memory, their sessions, and the checks that each update passes. */
@NullMarked
package io.elysion.realtime.command.board;

import org.jspecify.annotations.NullMarked;
