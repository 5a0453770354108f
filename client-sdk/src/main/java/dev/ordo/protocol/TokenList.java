package dev.ordo.protocol;

import java.util.List;

/** The cluster's tokens, in the order of their names. */
public record TokenList(List<TokenDescription> tokens) {}
