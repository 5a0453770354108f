/** The verbs that secure a cluster: {@code ordo credentials} makes its files, and {@code ordo token} its tokens. */
@NullMarked
package dev.ordo.ops.security;

import org.jspecify.annotations.NullMarked;
