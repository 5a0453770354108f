package dev.ordo.protocol;

/** A broker, the URL that it advertises, and whether it is {@code "up"} or {@code "down"}. */
public record BrokerStatus(int id, String url, String state, String version) {}
