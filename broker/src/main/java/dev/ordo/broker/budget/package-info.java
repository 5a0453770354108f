/**
 * Bounds on what clients can make the broker hold. Thread-safe, since memory is often freed on another thread than the
 * one that took it.
 */
@NullMarked
package dev.ordo.broker.budget;

import org.jspecify.annotations.NullMarked;
