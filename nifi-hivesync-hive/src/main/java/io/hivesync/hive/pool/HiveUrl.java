package io.hivesync.hive.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A URL of the form {@code jdbc:hive2://hosts/database;parameters?settings#variables}. Values are held percent-encoded. No error
 * quotes the URL, since it may hold a password.
 */
public record HiveUrl(
        List<String> hosts,
        String database,
        Map<String, String> parameters,
        Map<String, String> settings,
        Map<String, String> variables) {

    private static final String EXAMPLE = "jdbc:hive2://hive.example.com:10000/default";
    private static final Pattern PARTS = Pattern.compile(
            "jdbc\\s*:\\s*hive2\\s*:\\s*//([^/;?#]*)/?([^;?#]*)([^?#]*)\\??([^#]*)#?(.*)",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final Pattern HOST = Pattern.compile("(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?");
    private static final Pattern ILLEGAL_IN_URI = Pattern.compile("[^\\w.~!$&'()*+,=:@/%-]|%(?!\\p{XDigit}{2})");

    // The driver ignores a parameter in the wrong letter case, and would then connect without TLS, for example.
    private static final List<String> PARAMETER_NAMES = List.of(
            "auth",
            "httpPath",
            "kerberosAuthType",
            "kerberosEnableCanonicalHostnameCheck",
            "keyStorePassword",
            "password",
            "principal",
            "retries",
            "saslQop",
            "serviceDiscoveryMode",
            "socketTimeout",
            "ssl",
            "sslKeyStore",
            "sslTrustStore",
            "transportMode",
            "trustStorePassword",
            "trustStoreType",
            "twoWay",
            "user",
            "zooKeeperNamespace");
    private static final Map<String, String> OLD_SPELLINGS =
            Map.of("hive.server2.transport.mode", "transportMode", "hive.server2.thrift.http.path", "httpPath");

    public HiveUrl {
        hosts = List.copyOf(hosts);
        parameters = Collections.unmodifiableMap(new LinkedHashMap<>(parameters));
        settings = Collections.unmodifiableMap(new LinkedHashMap<>(settings));
        variables = Collections.unmodifiableMap(new LinkedHashMap<>(variables));
    }

    /** Reads a URL as typed, or throws an {@link IllegalArgumentException} that gives the remedy. */
    public static HiveUrl parse(String text) {
        Matcher parts =
                PARTS.matcher(text.replace("\uFEFF", "").replace('\u00A0', ' ').strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("The URL does not start with jdbc:hive2://. Give HiveServer2's address,"
                    + " as in " + EXAMPLE + ". For another driver, use NiFi's DBCPConnectionPool.");
        }
        Map<String, String> parameters = new LinkedHashMap<>();
        pairs(parts.group(3)).forEach((name, value) -> parameters.put(spelled(name, PARAMETER_NAMES), value));
        parameters.computeIfPresent("auth", (name, value) -> spelled(value, List.of("noSasl", "delegationToken")));
        Map<String, String> settings = pairs(parts.group(4));
        OLD_SPELLINGS.forEach((old, name) -> {
            String value = settings.remove(old);
            if (value != null) {
                parameters.putIfAbsent(name, value);
            }
        });
        return new HiveUrl(
                hosts(parts.group(1)), escaped(parts.group(2).strip()), parameters, settings, pairs(parts.group(5)));
    }

    boolean usesDiscovery() {
        String mode = parameters.getOrDefault("serviceDiscoveryMode", "");
        return mode.toLowerCase(Locale.ROOT).startsWith("zookeeper");
    }

    boolean usesHttp() {
        return "http".equalsIgnoreCase(parameters.get("transportMode"));
    }

    boolean usesTls() {
        return "true".equalsIgnoreCase(parameters.get("ssl"));
    }

    /** Returns a parameter as the driver reads it, or the empty string. */
    String value(String name) {
        return URLDecoder.decode(parameters.getOrDefault(name, "").replace("+", "%2B"), UTF_8);
    }

    /** Returns the name of the first host, whose port must have been filled in. */
    String host() {
        return hosts.get(0).substring(0, hosts.get(0).lastIndexOf(':'));
    }

    int port() {
        return Integer.parseInt(hosts.get(0).substring(host().length() + 1));
    }

    HiveUrl withHosts(List<String> newHosts) {
        return new HiveUrl(newHosts, database, parameters, settings, variables);
    }

    HiveUrl withDefaultPort(String port) {
        return withHosts(hosts.stream().map(host -> withPort(host, port)).toList());
    }

    HiveUrl with(String name, String value) {
        return without(name).withDefault(name, value);
    }

    HiveUrl withDefault(String name, String value) {
        return new HiveUrl(hosts, database, plus(parameters, name, value), settings, variables);
    }

    HiveUrl withDefaultSetting(String name, String value) {
        return new HiveUrl(hosts, database, parameters, plus(settings, name, value), variables);
    }

    HiveUrl without(String name) {
        Map<String, String> rest = new LinkedHashMap<>(parameters);
        rest.remove(name);
        return new HiveUrl(hosts, database, rest, settings, variables);
    }

    /** Returns the text for the driver, which includes the passwords. */
    String forDriver() {
        return "jdbc:hive2://" + String.join(",", hosts) + "/" + database + joined(";", parameters)
                + joined("?", settings) + joined("#", variables);
    }

    /** Returns only the hosts, which are safe to show. */
    @Override
    public String toString() {
        return String.join(",", hosts);
    }

    static String withPort(String host, String port) {
        return host.lastIndexOf(':') > host.lastIndexOf(']') ? host : host + ":" + port;
    }

    private static List<String> hosts(String text) {
        List<String> hosts = Stream.of(text.split(","))
                .map(host -> host.strip().replaceAll("\\s*:\\s*", ":"))
                .filter(host -> !host.isEmpty())
                .toList();
        if (hosts.isEmpty()) {
            throw new IllegalArgumentException("The URL names no host, which asks for a Hive embedded in NiFi. Give"
                    + " HiveServer2's address, as in " + EXAMPLE + ".");
        }
        for (String host : hosts) {
            Matcher matcher = HOST.matcher(host);
            if (!matcher.matches() || (matcher.group(1) != null && !isPort(Integer.parseInt(matcher.group(1))))) {
                throw new IllegalArgumentException("The URL's address is not host or host:port, with a port from 1 to"
                        + " 65535. Write it as in " + EXAMPLE + ", and set the user and password as properties.");
            }
        }
        return hosts;
    }

    private static boolean isPort(int number) {
        return number >= 1 && number <= 65_535;
    }

    private static Map<String, String> pairs(String text) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : text.split(";", -1)) {
            if (pair.isBlank()) {
                continue;
            }
            String[] sides = pair.split("=", 2);
            if (sides.length < 2 || sides[0].isBlank()) {
                throw new IllegalArgumentException("An option in the URL is not name=value. Separate options with"
                        + " semicolons, as in " + EXAMPLE + ";transportMode=http?tez.queue.name=etl.");
            }
            String value = escaped(sides[1].strip());
            String earlier = pairs.put(escaped(sides[0].strip()), value);
            if (earlier != null && !earlier.equals(value)) {
                throw new IllegalArgumentException("The URL gives " + sides[0].strip() + " two values. Remove one.");
            }
        }
        return pairs;
    }

    private static String spelled(String typed, List<String> spellings) {
        return spellings.stream().filter(typed::equalsIgnoreCase).findFirst().orElse(typed);
    }

    private static Map<String, String> plus(Map<String, String> pairs, String name, String value) {
        if (pairs.containsKey(name)) {
            return pairs;
        }
        // The driver splits at semicolons after it decodes, so no escape can carry one.
        if (value.contains(";")) {
            throw new IllegalArgumentException(
                    "The value for " + name + " holds a semicolon, which Hive's driver cannot send. Remove it.");
        }
        Map<String, String> more = new LinkedHashMap<>(pairs);
        more.put(name, escaped(value.replace("%", "%25")));
        return more;
    }

    private static String escaped(String text) {
        return ILLEGAL_IN_URI
                .matcher(text)
                .replaceAll(match -> URLEncoder.encode(match.group(), UTF_8).replace("+", "%20"));
    }

    private static String joined(String prefix, Map<String, String> pairs) {
        return pairs.isEmpty()
                ? ""
                : prefix + Joiner.on(';').withKeyValueSeparator('=').join(pairs);
    }
}
