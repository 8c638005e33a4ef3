package io.hivesync.mysql.schema;

import com.google.common.collect.Lists;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares a shape that was derived from DDL with the catalog's description of the same table. */
public record ShapeComparison(SourceTable known, SourceTable described) {
    /** Returns the first difference that affects how rows are read, if there is one. */
    public Optional<String> difference() {
        int count = known.columns().size();
        if (count != described.columns().size()) {
            return Optional.of("it has " + described.columns().size() + " columns, not " + count);
        }
        if (known.storage().versioned() != described.storage().versioned()
                || known.rowEndPlace() != described.rowEndPlace()) {
            return Optional.of("it keeps its history in another way");
        }
        for (int i = 0; i < count; i++) {
            SourceColumn ours = known.columns().get(i);
            SourceColumn theirs = described.columns().get(i);
            if (!ours.name().equals(theirs.name())
                    || ours.nullable() != theirs.nullable()
                    || !readAlike(ours.type(), theirs.type())) {
                return Optional.of("its column " + theirs.name() + " is declared otherwise");
            }
        }
        List<Integer> key = Lists.transform(known.key(), described.ids()::get);
        boolean keyHolds = known.hasKey()
                ? described.uniques().stream().anyMatch(unique -> key.containsAll(unique.columns()))
                : !described.hasKey() || knowsAsHash(described.key());
        return keyHolds ? Optional.empty() : Optional.of("it has another key");
    }

    // Any ALTER may turn MariaDB's unique index of hashes into a tree, which could serve as a key. The mirror is right
    // without one.
    private boolean knowsAsHash(List<Integer> places) {
        List<Integer> ids = Lists.transform(places, known.ids()::get);
        return known.uniques().stream()
                .anyMatch(unique -> !unique.ordered() && unique.columns().equals(ids));
    }

    private static boolean readAlike(SourceType ours, SourceType theirs) {
        if (ours.is("enum", "set")) {
            return theirs.is(ours.name())
                    && ours.labels().size() == theirs.labels().size()
                    && allLabels(ours, theirs).equals(allLabels(theirs, ours));
        }
        return (theirs.is(ours.name()) || (ours.largeBytes() > 0 && theirs.largeBytes() > 0))
                && ours.unsigned() == theirs.unsigned()
                && ours.size() == theirs.size()
                && ours.scale() == theirs.scale()
                && ours.charset().equals(theirs.charset());
    }

    /** Returns the known shape with the details that only the catalog has. The two must have no difference. */
    public SourceTable merged() {
        List<SourceColumn> columns = new ArrayList<>();

        for (SourceColumn theirs : described.columns()) {
            SourceColumn ours = known.columns().get(columns.size());

            columns.add(new SourceColumn(
                    ours.id(),
                    ours.name(),
                    theirs.type().withLabels(allLabels(ours.type(), theirs.type())),
                    ours.nullable(),
                    theirs.filling(),
                    ours.comment(),
                    ours.initial(),
                    theirs.formula(),
                    theirs.invisible()));
        }
        List<UniqueIndex> uniques = new ArrayList<>();
        for (UniqueIndex unique : described.uniques()) {
            List<Integer> ourIds = Lists.transform(
                    unique.columns(), id -> columns.get(described.placeOf(id)).id());
            uniques.add(new UniqueIndex(unique.name(), List.copyOf(ourIds), unique.ordered()));
        }
        String charset = described.charset();
        Storage storage = described.storage();
        return new SourceTable(
                known.version(), known.lastId(), columns, uniques, known.key(), charset, known.comment(), storage);
    }

    /** Fills in the labels that only the second type knows. */
    private static List<@Nullable String> allLabels(SourceType ours, SourceType theirs) {
        List<@Nullable String> labels = new ArrayList<>();
        ours.labels()
                .forEach(label -> labels.add(label == null ? theirs.labels().get(labels.size()) : label));
        return labels;
    }
}
