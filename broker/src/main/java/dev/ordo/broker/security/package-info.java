/**
 * Who may do what, and the certificates that keep it private. Start with {@link dev.ordo.broker.security.Gate} for
 * tokens, and with {@link dev.ordo.broker.security.Credentials} for files.
 *
 * <p>All is thread-safe and never blocks, except loading files, which is done at start and then by a thread of its own.
 * No message from here quotes a secret.
 */
@NullMarked
package dev.ordo.broker.security;

import org.jspecify.annotations.NullMarked;
