<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ordo</groupId>
    <artifactId>ordo-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>ordo-client-sdk</artifactId>
  <name>Ordo client-sdk</name>
  <description>The Java SDK, and the protocol that it shares with the broker.</description>

  <dependencies>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>at.yawk.lz4</groupId>
      <artifactId>lz4-java</artifactId>
      <version>1.14.1</version>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
      <version>1.6.0-1</version>
    </dependency>
    <!-- The SDK does not log, and SLF4J without a provider would print a warning in every application. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>${kafka.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- The API's Javadoc, in target/reports/apidocs. JavadocTest finds comments that are missing. -->
    <profile>
      <id>javadoc</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>javadoc-no-fork</goal>
                </goals>
                <configuration>
                  <excludePackageNames>dev.ordo.client.transport</excludePackageNames>
                  <doclint>all,-missing</doclint>
                  <failOnWarnings>true</failOnWarnings>
                  <quiet>true</quiet>
                  <detectOfflineLinks>false</detectOfflineLinks>
                  <additionalJOption>-J-XX:TieredStopAtLevel=1</additionalJOption>
                  <groups>
                    <group>
                      <title>The SDK</title>
                      <packages>dev.ordo.client</packages>
                    </group>
                    <group>
                      <title>Shared with brokers. Applications need only the types that the SDK names</title>
                      <packages>dev.ordo.protocol</packages>
                    </group>
                  </groups>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
