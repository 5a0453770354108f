package dev.ordo.broker.metadata;

/**
 * A broker of the cluster.
 *
 * @param url where clients reach it; like the version, empty until it has first announced itself
 */
public record Member(int id, int incarnation, String url, String version) {}
