<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.ordo" level="INFO"/>
  <root level="WARN">
    <appender-ref ref="out"/>
  </root>
</configuration>
