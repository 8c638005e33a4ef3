package io.hivesync.mysql.schema;

import com.google.common.collect.Maps;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceType;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lists the changes of a column that leave each of its values as it reads. Any other change costs a copy, so add one
 * here only with a test that shows it right on both servers.
 */
record ValueChanges(Session session, ServerAnswers server) {
    /** The restated ids are those of the columns that the statement declares anew or converts. */
    boolean keepAll(List<SourceColumn> before, List<SourceColumn> after, Set<Integer> restated) {
        Map<Integer, SourceColumn> byId = Maps.uniqueIndex(before, SourceColumn::id);
        return after.stream().allMatch(column -> {
            SourceColumn old = byId.get(column.id());
            return old == null
                    || (keeps(old, column) && (!restated.contains(column.id()) || findsLabels(column.type())));
        });
    }

    // Even the same list can map old rows anew, since its collation may have changed.
    private boolean findsLabels(SourceType type) {
        return type.labels().isEmpty() || Labels.areDistinct(type, session);
    }

    private boolean keeps(SourceColumn from, SourceColumn to) {
        if (to.computed() && !from.computed()) {
            return false;
        }
        boolean numbered = to.filling() == SourceColumn.Filling.AUTO_INCREMENT && (from.filling() != to.filling());
        boolean nullsReplaced = from.nullable()
                && !to.nullable()
                && (!session.isStrict() || to.type().is("timestamp"));
        return !numbered && !nullsReplaced && (from.type().isLike(to.type()) || keeps(from.type(), to.type()));
    }

    private boolean keeps(SourceType from, SourceType to) {
        if (isExactNumber(from) && isExactNumber(to)) {
            return to.scale() >= from.scale() && (session.isStrict() || hasRangeOf(from, to));
        }
        if (from.is("bit") && to.is("bit")) {
            return to.size() >= from.size();
        }
        if (from.is("datetime", "timestamp") && to.is(from.name())) {
            // A TIMESTAMP may pass through local time, in which the hour before the clocks go back is also the hour
            // after.
            return to.scale() >= from.scale() && (from.is("datetime") || server.hasFixedZone());
        }
        if (from.is("enum", "set") && to.is(from.name())) {
            List<@Nullable String> kept =
                    to.labels().stream().filter(from.labels()::contains).toList();
            // A SET prints its labels in the order of their declaration.
            return keepsCharacters(from, to)
                    && (from.is("set") ? kept.equals(from.labels()) : kept.containsAll(from.labels()));
        }
        if (ColumnSpec.hasCharset(from) && ColumnSpec.hasCharset(to) && !to.is("enum", "set")) {
            boolean keepsSpaces = from.is("char") ? !session.has(Session.Mode.PAD_CHAR_TO_FULL_LENGTH) : !to.is("char");
            return keepsSpaces && keepsCharacters(from, to) && hasRoom(from, to);
        }
        return isVariableBytes(from) && isVariableBytes(to) && hasRoom(from, to);
    }

    private static boolean isExactNumber(SourceType type) {
        return type.integerBits() > 0 || type.is("decimal");
    }

    private static boolean hasRangeOf(SourceType from, SourceType to) {
        return (from.unsigned() || !to.unsigned())
                && bound(to).compareTo(bound(from)) >= 0
                && (from.integerBits() > 0 || to.is("decimal"));
    }

    private static BigInteger bound(SourceType type) {
        return type.is("decimal")
                ? BigInteger.TEN.pow(Math.max(0, type.size() - type.scale()))
                : BigInteger.TWO.pow(type.integerBits() - (type.unsigned() ? 0 : 1));
    }

    private static boolean keepsCharacters(SourceType from, SourceType to) {
        return from.charset().equals(to.charset())
                || (to.charset().equals("utf8mb4") && !from.charset().equals("binary"));
    }

    private static boolean isVariableBytes(SourceType type) {
        return type.is("varbinary") || type.name().endsWith("blob");
    }

    private static boolean hasRoom(SourceType from, SourceType to) {
        boolean sameBytes =
                from.charset().equals(to.charset()) || from.charset().equals("utf8mb3");
        if (from.largeBytes() > 0 && to.largeBytes() > 0 && sameBytes) {
            return to.largeBytes() >= from.largeBytes();
        }
        long labelled = from.labels().stream()
                .mapToLong(label -> label == null ? Integer.MAX_VALUE : label.length() + 1)
                .sum();
        long longest = Math.max(labelled, Math.max(from.size(), from.largeBytes()));
        return Math.max(to.size(), to.largeBytes() / CharsetNames.longestCharacter(to.charset())) >= longest;
    }
}
