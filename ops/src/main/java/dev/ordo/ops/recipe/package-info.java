/**
 * Examples of what one order makes possible, written against the public SDK alone so that they can be copied. Each
 * {@link dev.ordo.ops.recipe.Recipe} runs on threads what would be separate processes.
 */
@NullMarked
package dev.ordo.ops.recipe;

import org.jspecify.annotations.NullMarked;
