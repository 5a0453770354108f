package dev.ordo.ops.server;

import dev.ordo.broker.BrokerConfig;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Logging;
import dev.ordo.protocol.ProblemException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Gathers a broker's settings; the first source to give one wins. An unknown name is refused, since a misspelt {@code
 * peers} would quietly found a cluster of one.
 */
final class ServerSettings {
    static final String CONFIG_VARIABLE = "ORDO_CONFIG";

    /** The launcher's and the clients' variables, and those that Kubernetes adds for a service named ordo. */
    private static final Pattern OTHER_VARIABLES = Pattern.compile(
            "ORDO_(CONFIG|JAVA_OPTS|LOG|URL|TOKEN|CA|(.*_)?(SERVICE_HOST|SERVICE_PORT.*|PORT_[0-9].*))");

    /** Kubernetes again. With any other value, ORDO_PORT is somebody's guess at a setting. */
    private static final Pattern SERVICE_LINK = Pattern.compile("tcp://.*");

    private record Value(String text, String origin) {
        <T> T parse(Function<String, T> parser) {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException | ProblemException e) {
                throw Failure.usage(origin + ": " + e.getMessage());
            }
        }
    }

    private final Map<ServerSetting, Value> values = new EnumMap<>(ServerSetting.class);

    void addFlag(ServerSetting setting, String text) {
        add(setting, text, setting.flag());
    }

    void addVariables(Map<String, String> environment) {
        environment.forEach((name, text) -> {
            boolean isOurs = name.startsWith("ORDO_")
                    && !OTHER_VARIABLES.matcher(name).matches()
                    && !(name.endsWith("_PORT") && SERVICE_LINK.matcher(text).matches());
            if (isOurs && !text.isBlank()) {
                add(named(name, ServerSetting::variable, "the variable " + name), text, name);
            }
        });
    }

    void addFile(Path file) {
        SettingsFile.read(file).forEach((key, text) -> {
            String origin = "'%s' in %s".formatted(key, file);
            add(named(key, ServerSetting::key, origin), text, origin);
        });
    }

    BrokerConfig toConfig() {
        Value data = values.get(ServerSetting.DATA);
        if (data == null || data.text().isEmpty()) {
            throw Failure.usage("a broker needs a data directory: give --data DIR, or try ordo dev");
        }
        BrokerConfig.Builder config = BrokerConfig.builder(data.parse(Path::of));
        values.forEach((setting, value) -> value.parse(text -> setting.apply(config, text)));
        try {
            return config.build();
        } catch (IllegalArgumentException e) {
            throw Failure.usage(String.valueOf(e.getMessage()));
        }
    }

    Logging.Format logFormat() {
        Value format = values.getOrDefault(ServerSetting.LOG_FORMAT, new Value("text", "the default"));
        if (!format.text().matches("(?i)text|json")) {
            throw Failure.usage("%s: '%s' is neither text nor json".formatted(format.origin(), format.text()));
        }
        return Logging.Format.valueOf(format.text().toUpperCase(Locale.ROOT));
    }

    private void add(ServerSetting setting, String text, String origin) {
        values.putIfAbsent(setting, new Value(text.strip(), origin));
    }

    static ServerSetting named(String name, Function<ServerSetting, String> spelling, String origin) {
        Map<String, ServerSetting> byName = new LinkedHashMap<>();
        Arrays.stream(ServerSetting.values()).forEach(known -> byName.put(spelling.apply(known), known));
        ServerSetting setting = byName.get(name);
        if (setting == null) {
            throw Failure.usage("%s is not a setting: remove it, or use one of %s"
                    .formatted(origin, String.join(", ", byName.keySet())));
        }
        return setting;
    }
}
