/**
 * What brokers and clients must agree on: errors, JSON shapes, the record batch and the stream protocol's frames.
 *
 * <p>Everything runs on its caller's thread, except {@link dev.ordo.protocol.FrameSocket}, which belongs to an event
 * loop. Read {@link dev.ordo.protocol.Message} first, then {@link dev.ordo.protocol.RecordBatch}.
 */
@NullMarked
package dev.ordo.protocol;

import org.jspecify.annotations.NullMarked;
