/**
 * The web console. It is a page that uses the HTTP API like any other client, so the broker only hands out its files,
 * which are among this package's resources. Read {@code main.js} there first.
 */
@NullMarked
package dev.ordo.broker.http.console;

import org.jspecify.annotations.NullMarked;
