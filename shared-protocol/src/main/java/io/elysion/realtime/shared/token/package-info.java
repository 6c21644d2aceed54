/** Signs and checks JSON Web Tokens. */
@NullMarked
package io.elysion.realtime.shared.token;

import org.jspecify.annotations.NullMarked;
