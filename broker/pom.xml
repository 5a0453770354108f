<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ordo</groupId>
    <artifactId>ordo-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>ordo-broker</artifactId>
  <name>Ordo broker</name>
  <description>Shards, metadata, placement and the HTTP front end.</description>

  <dependencies>
    <dependency>
      <groupId>dev.ordo</groupId>
      <artifactId>ordo-raft-group</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ordo</groupId>
      <artifactId>ordo-client-sdk</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
    </dependency>
    <!-- TLS in native code. -->
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-tcnative-boringssl-static</artifactId>
      <scope>runtime</scope>
    </dependency>
    <!-- The console's charts. -->
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>uplot</artifactId>
      <version>1.6.30</version>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-openapi</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-pkitesting</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
