package dev.ordo.protocol;

/** A message, and the id that ties it to its request or subscription. What a broker says unasked has id 0. */
public record Frame(int id, Message message) {}
