package io.hivesync.mysql.binlog;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * MariaDB's position: the last transaction of each replication domain.
 *
 * <p>After a semicolon, its text has the highest GTIDs that the last ones no longer show. In {@code
 * 0-1-5;0-1-90,7-1-3}, a restore has used 0-1-5 a second time, and domain 7 has been deleted from the binlog. Another
 * server may still have all of those.
 */
final class MariaDbGtids implements Gtids {
    private static final int COUNT_BITS = (1 << 28) - 1;
    private static final Pattern GTID = Pattern.compile("(?<!\\d)(\\d++)-(\\d++)-(\\d++)");

    private final Map<Long, Last> domains = new TreeMap<>();
    private final Map<Long, Last> earlier = new TreeMap<>();

    private record Last(long server, long number) {
        boolean hasReached(Last other) {
            return Long.compareUnsigned(number, other.number) >= 0;
        }
    }

    MariaDbGtids(String text) {
        int semicolon = text.indexOf(';');
        Matcher gtid = GTID.matcher(text);
        while (gtid.find()) {
            Map<Long, Last> part = semicolon >= 0 && gtid.start() > semicolon ? earlier : domains;
            part.put(
                    Long.parseLong(gtid.group(1)),
                    new Last(Long.parseLong(gtid.group(2)), Long.parseUnsignedLong(gtid.group(3))));
        }
    }

    @Override
    public void add(Event gtid) {
        long domain = domain(gtid);
        Last next = last(gtid);
        Last highest = highest(domain);
        domains.put(domain, next);
        if (highest == null || !highest.hasReached(next)) {
            earlier.remove(domain);
        } else if (highest.server() == next.server()) {
            earlier.put(domain, highest);
        }
    }

    private @Nullable Last highest(long domain) {
        return earlier.getOrDefault(domain, domains.get(domain));
    }

    /** Tells whether a last GTID may stand for two transactions, so that only a file position tells which is meant. */
    boolean isAmbiguous() {
        return !Collections.disjoint(domains.keySet(), earlier.keySet());
    }

    /** Returns the domains in a GTID list event, which stands at the top of each file. */
    static Set<Long> domainsIn(Event list) {
        ByteBuffer body = list.body();
        Set<Long> listed = new HashSet<>();
        for (int left = body.getInt() & COUNT_BITS; left > 0; left--) {
            listed.add(Integer.toUnsignedLong(body.getInt()));
            Bytes.skip(body, Integer.BYTES + Long.BYTES);
        }
        return listed;
    }

    Set<Long> domains() {
        return Set.copyOf(domains.keySet());
    }

    /**
     * Notes the domains that have been deleted.
     *
     * @param listed those that the binlog has at this position
     * @param state the server's gtid_binlog_state, which tells a deleted domain from one that the server logs further
     *     on
     */
    void retireAllBut(Set<Long> listed, String state) {
        missingFrom(state).domains.forEach((domain, last) -> {
            if (!listed.contains(domain)) {
                earlier.putIfAbsent(domain, last);
                domains.remove(domain);
            }
        });
    }

    /**
     * Tells whether this equals the GTIDs that a server gives for a place in its binlog. That server may still have a
     * domain that was deleted elsewhere.
     */
    boolean isAt(MariaDbGtids place) {
        Map<Long, Last> ours = new TreeMap<>(earlier);
        ours.putAll(domains);
        return place.domains.keySet().containsAll(domains.keySet())
                && ours.entrySet().containsAll(place.domains.entrySet());
    }

    /**
     * Returns the position to ask a server for. It includes the deleted domains that the server still has, which would
     * otherwise be sent from their beginning.
     */
    MariaDbGtids withDeleted(Set<Long> stillLogged) {
        MariaDbGtids asked = new MariaDbGtids(text(domains));
        earlier.forEach((domain, last) -> {
            if (stillLogged.contains(domain)) {
                asked.domains.putIfAbsent(domain, last);
            }
        });
        return asked;
    }

    static long domain(Event gtid) {
        ByteBuffer body = gtid.body();
        Bytes.skip(body, Long.BYTES);
        return Integer.toUnsignedLong(body.getInt());
    }

    private static Last last(Event gtid) {
        return new Last(gtid.serverId(), gtid.body().getLong());
    }

    /** Tells whether this GTID event begins the last transaction of its domain. */
    boolean endsWith(Event gtid) {
        return last(gtid).equals(domains.get(domain(gtid)));
    }

    boolean hasReached(MariaDbGtids other) {
        return other.domains.entrySet().stream().allMatch(theirs -> {
            Last ours = highest(theirs.getKey());
            return ours != null && ours.hasReached(theirs.getValue());
        });
    }

    /** Tells whether this has reached the other, and no number stands for transactions of two different servers. */
    boolean descendsFrom(MariaDbGtids other) {
        return hasReached(other)
                && other.domains.entrySet().stream().allMatch(theirs -> {
                    Last ours = requireNonNull(highest(theirs.getKey()));
                    return ours.number() != theirs.getValue().number() || ours.equals(theirs.getValue());
                });
    }

    Set<Long> domainsThatDifferFrom(MariaDbGtids other) {
        Map<Long, Last> differing = new TreeMap<>(domains);
        other.domains.forEach(differing::remove);
        return differing.keySet();
    }

    static boolean isValid(String text) {
        return GTID.matcher(text).replaceAll("").matches("[\\s,]*(?:;[\\s,]*)?");
    }

    /** Returns the GTIDs that a list has not reached. Like gtid_binlog_state, it may have several for one domain. */
    MariaDbGtids missingFrom(String list) {
        MariaDbGtids missing = new MariaDbGtids(text(domains));
        GTID.matcher(list)
                .results()
                .forEach(gtid -> new MariaDbGtids(gtid.group()).domains.forEach((domain, theirs) -> {
                    Last ours = domains.get(domain);
                    if (ours != null && ours.server() == theirs.server() && theirs.hasReached(ours)) {
                        missing.domains.remove(domain);
                    }
                }));
        return missing;
    }

    /** Tells whether this GTID event begins a lone statement, which no commit follows. */
    static boolean isStandalone(Event gtid) {
        ByteBuffer body = gtid.body();
        Bytes.skip(body, Long.BYTES + Integer.BYTES);
        return (body.get() & 1) != 0;
    }

    @Override
    public Gtids copy() {
        return new MariaDbGtids(text());
    }

    @Override
    public String text() {
        return earlier.isEmpty() ? text(domains) : text(domains) + ';' + text(earlier);
    }

    private static String text(Map<Long, Last> domains) {
        StringJoiner text = new StringJoiner(",");
        domains.forEach(
                (domain, last) -> text.add(domain + "-" + last.server() + "-" + Long.toUnsignedString(last.number())));
        return text.toString();
    }
}
