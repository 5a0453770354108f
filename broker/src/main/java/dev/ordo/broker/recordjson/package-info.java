/**
 * Records as JSON, in both directions, for the HTTP API and the command line. Start with {@link
 * dev.ordo.broker.recordjson.RecordFields}, which the readers fill and the writer prints.
 *
 * <p>Bytes are passed as ranges of the input wherever JSON allows, so a plain record costs no copy here. Nothing is
 * thread-safe, and nothing blocks. Bad input is a {@code ProblemException} whose detail does not say which record or
 * line it was: the caller knows.
 */
@NullMarked
package dev.ordo.broker.recordjson;

import org.jspecify.annotations.NullMarked;
