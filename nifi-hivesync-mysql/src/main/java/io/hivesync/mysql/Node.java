package io.hivesync.mysql;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The address of a source server. */
public record Node(String host, int port) {
    private static final int DEFAULT_PORT = 3306;
    private static final int LAST_PORT = 65_535;
    private static final Pattern ADDRESS = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?");

    /** Reads {@code host[:port]} items that commas, semicolons or white space separate. */
    public static List<Node> parseList(String text) {
        List<Node> nodes = Pattern.compile("[,;\\s]+")
                .splitAsStream(text.replaceAll("\\s*:\\s*", ":"))
                .filter(item -> !item.isEmpty())
                .map(Node::parse)
                .toList();
        if (nodes.isEmpty()) {
            throw new IllegalArgumentException("it names no server. Write host or host:port.");
        }
        return nodes;
    }

    private static Node parse(String item) {
        Matcher address = ADDRESS.matcher(item);
        if (!address.matches()) {
            throw new IllegalArgumentException(
                    "each server must be written as host or host:port, not as a URL, with an IPv6 address in brackets.");
        }
        int port = address.group(2) == null ? DEFAULT_PORT : Integer.parseInt(address.group(2));
        if (port < 1 || port > LAST_PORT) {
            throw new IllegalArgumentException("port " + port + " is not between 1 and " + LAST_PORT + ".");
        }
        return new Node(address.group(1).toLowerCase(Locale.ROOT), port);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
