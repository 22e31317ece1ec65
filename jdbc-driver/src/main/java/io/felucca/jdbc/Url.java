package io.felucca.jdbc;

import io.felucca.api.SqlState;
import io.felucca.session.Session;
import io.felucca.session.SessionFactory;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Where to connect, and how.
 *
 * @param location the URL without its prefix and options, such as {@code mem:x}
 * @param options those of the URL and the properties, by their lower-case names
 */
record Url(String location, Map<String, String> options) {
    static final String PREFIX = "jdbc:felucca:";

    private static final String FORMS = "Use jdbc:felucca:mem:NAME or jdbc:felucca:file:PATH.";

    private static final List<SessionFactory> FACTORIES =
            ServiceLoader.load(SessionFactory.class, Url.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    static Url parse(String url, @Nullable Properties properties) throws SQLException {
        if (!url.startsWith(PREFIX)) {
            throw Errors.of(SqlState.CANNOT_CONNECT, "this is not a Felucca URL. " + FORMS);
        }
        String[] parts = url.substring(PREFIX.length()).split(";", -1);
        Map<String, String> options = new LinkedHashMap<>();
        for (int i = 1; i < parts.length; i++) {
            int equals = parts[i].indexOf('=');
            if (equals > 0) {
                add(
                        options,
                        parts[i].substring(0, equals),
                        parts[i].substring(equals + 1).strip());
            } else if (!parts[i].isBlank()) {
                throw Errors.of(SqlState.BAD_OPTION, "the URL option '" + parts[i] + "' is not of the form key=value");
            }
        }
        if (properties != null) {
            for (String name : properties.stringPropertyNames()) {
                add(options, name, properties.getProperty(name));
            }
            // Values that were put as numbers or booleans are not among the string properties.
            for (Map.Entry<Object, Object> property : properties.entrySet()) {
                add(options, property.getKey().toString(), property.getValue().toString());
            }
        }
        return new Url(parts[0], options);
    }

    private static void add(Map<String, String> options, String name, String value) throws SQLException {
        String key = name.strip().toLowerCase(Locale.ROOT);
        String earlier = options.put(key, value);
        if (earlier != null && !earlier.equals(value)) {
            throw Errors.of(SqlState.BAD_OPTION, "the option " + key + " is given twice, with different values");
        }
    }

    SessionFactory factory() throws SQLException {
        for (SessionFactory factory : FACTORIES) {
            if (factory.accepts(location)) {
                return factory;
            }
        }
        if (location.startsWith("//")) {
            throw Errors.of(SqlState.UNSUPPORTED, "connecting to a server is not supported. " + FORMS);
        }
        throw Errors.of(
                SqlState.CANNOT_CONNECT,
                FACTORIES.isEmpty()
                        ? "cannot open " + this + ": felucca-engine is not on the class path"
                        : "cannot open " + this + ". " + FORMS);
    }

    Session open() throws SQLException {
        SessionFactory factory = factory();

        return Errors.call(() -> factory.open(location, options));
    }

    /** The URL without its options, which may hold a password. */
    @Override
    public String toString() {
        return PREFIX + location;
    }
}
