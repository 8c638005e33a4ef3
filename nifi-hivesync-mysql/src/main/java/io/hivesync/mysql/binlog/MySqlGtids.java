package io.hivesync.mysql.binlog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.hivesync.mysql.binlog.MySqlGtid.Series;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MySQL's position: for each server and tag, ranges of transaction numbers that may have gaps between them. */
final class MySqlGtids implements Gtids {
    private static final Pattern SERVER = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern RANGE = Pattern.compile("(\\d++)(?:\\s*+-\\s*+(\\d++))?");

    /** In the binary form with tags, the count of series stands between two bytes of this value. */
    private static final long TAGGED_FORM = 1;

    private static final int FORM_SHIFT = 56;

    /** Each range includes its lower end and not its upper one, as in the binary form. */
    private final Map<Series, RangeSet<Long>> numbers = new TreeMap<>(Series.ORDER);

    /** Reads the server's text, in which a tag holds for the ranges after it: {@code uuid:1-5:nightly:1:3,uuid:7}. */
    MySqlGtids(String text) {
        for (String server : text.toLowerCase(Locale.ROOT).split(",", -1)) {
            if (!server.isBlank()) {
                addServer(server.split(":", -1));
            }
        }
    }

    private void addServer(String[] parts) {
        if (!SERVER.matcher(parts[0].strip()).matches()) {
            throw malformed();
        }
        Series series = new Series(UUID.fromString(parts[0].strip()), "");
        boolean endsInRange = false;
        for (int i = 1; i < parts.length; i++) {
            Matcher range = RANGE.matcher(parts[i].strip());
            endsInRange = range.matches();
            if (endsInRange) {
                long first = Long.parseLong(range.group(1));
                add(series, first, range.group(2) == null ? first : Long.parseLong(range.group(2)));
            } else if (parts[i].isBlank()) {
                throw malformed();
            } else {
                series = new Series(series.server(), parts[i].strip());
            }
        }
        if (!endsInRange) {
            throw malformed();
        }
    }

    static boolean isValid(String text) {
        try {
            var unused = new MySqlGtids(text);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    /** Reads the binary form, which is the body of a PREVIOUS_GTIDS event. */
    static MySqlGtids decode(ByteBuffer in) {
        long head = in.getLong();
        long form = head >>> FORM_SHIFT;
        if (form > TAGGED_FORM) {
            throw malformed();
        }
        long count = form == TAGGED_FORM ? head << Byte.SIZE >>> (2 * Byte.SIZE) : head;
        MySqlGtids gtids = new MySqlGtids("");
        for (long i = 0; i < count; i++) {
            Series series = new Series(MySqlGtid.server(in), form == TAGGED_FORM ? MySqlGtid.tag(in) : "");
            for (long ranges = in.getLong(); ranges > 0; ranges--) {
                gtids.add(series, in.getLong(), in.getLong() - 1);
            }
        }
        return gtids;
    }

    /** Returns the binary form, for COM_BINLOG_DUMP_GTID. Servers before 8.3 know only the form without tags. */
    byte[] encode() {
        int tagLetters = 0;
        int ranges = 0;
        for (Map.Entry<Series, RangeSet<Long>> entry : numbers.entrySet()) {
            tagLetters += entry.getKey().tag().length();
            ranges += entry.getValue().asRanges().size();
        }
        boolean tagged = tagLetters > 0;
        int tagBytes = tagged ? numbers.size() + tagLetters : 0;
        long count = numbers.size();
        ByteBuffer out = ByteBuffer.allocate(Long.BYTES * (1 + 3 * numbers.size() + 2 * ranges) + tagBytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(tagged ? TAGGED_FORM << FORM_SHIFT | count << Byte.SIZE | TAGGED_FORM : count);
        numbers.forEach((series, ofSeries) -> {
            out.putLong(Long.reverseBytes(series.server().getMostSignificantBits()))
                    .putLong(Long.reverseBytes(series.server().getLeastSignificantBits()));
            if (tagged) {
                // The lowest bit of a length tells whether more bytes follow.
                out.put((byte) (series.tag().length() << 1)).put(series.tag().getBytes(US_ASCII));
            }
            out.putLong(ofSeries.asRanges().size());
            ofSeries.asRanges()
                    .forEach(range -> out.putLong(range.lowerEndpoint()).putLong(range.upperEndpoint()));
        });
        return out.array();
    }

    boolean containsAll(MySqlGtids other) {
        return other.without(this).numbers.isEmpty();
    }

    MySqlGtids without(MySqlGtids other) {
        MySqlGtids rest = copy();
        rest.numbers.forEach(
                (series, set) -> set.removeAll(other.numbers.getOrDefault(series, ImmutableRangeSet.of())));
        rest.numbers.values().removeIf(RangeSet::isEmpty);
        return rest;
    }

    /** Returns the set without the last transaction of each server and tag, unless that is among those to keep. */
    MySqlGtids withoutLastOfEachSeries(MySqlGtids keep) {
        MySqlGtids lasts = new MySqlGtids("");
        numbers.forEach((series, set) -> lasts.add(series, lastOf(set.span()), lastOf(set.span())));
        return without(lasts.without(keep));
    }

    private static long lastOf(Range<Long> range) {
        return range.upperEndpoint() - 1;
    }

    @Override
    public void add(Event gtid) {
        MySqlGtid id = MySqlGtid.of(gtid);
        add(id.series(), id.number(), id.number());
    }

    private void add(Series series, long first, long last) {
        if (first < 1 || last < first || last == Long.MAX_VALUE) {
            throw malformed();
        }
        numbers.computeIfAbsent(series, any -> TreeRangeSet.create()).add(Range.closedOpen(first, last + 1));
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("a GTID set is malformed");
    }

    @Override
    public MySqlGtids copy() {
        MySqlGtids copy = new MySqlGtids("");
        numbers.forEach((series, ranges) -> copy.numbers.put(series, TreeRangeSet.create(ranges)));
        return copy;
    }

    @Override
    public String text() {
        StringBuilder text = new StringBuilder();
        UUID previous = null;
        for (Map.Entry<Series, RangeSet<Long>> entry : numbers.entrySet()) {
            Series series = entry.getKey();
            if (!series.server().equals(previous)) {
                text.append(previous == null ? "" : ",").append(series.server());
                previous = series.server();
            }
            text.append(series.tag().isEmpty() ? "" : ":" + series.tag());
            for (Range<Long> range : entry.getValue().asRanges()) {
                long first = range.lowerEndpoint();
                text.append(':').append(first).append(first == lastOf(range) ? "" : "-" + lastOf(range));
            }
        }
        return text.toString();
    }
}
