package io.hivesync.mysql.schema;

import com.google.common.collect.Iterables;
import io.hivesync.model.Names;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies an {@link Alteration} as the server does: drops and changes go by the old names, places by the new ones. */
public final class TableEditor {
    /**
     * The new shape.
     *
     * @param keepsValues whether the old columns are sure to hold what they did
     * @param knowsNewValues whether the old rows' values in the new columns are known
     * @param keepsInvalidDates whether {@code keepsValues} also holds for a table with {@link InvalidDates}
     */
    public record Result(SourceTable table, boolean keepsValues, boolean knowsNewValues, boolean keepsInvalidDates) {}

    private final SourceTable old;
    private final Alteration clauses;
    private final Session session;
    private final ServerAnswers server;
    private final String charset;
    private final String convertTo;
    private final List<SourceColumn> columns = new ArrayList<>();
    private final Map<Integer, Literal> addedDefaults = new HashMap<>();
    private int lastId;

    private TableEditor(
            SourceTable old, Alteration clauses, Session session, String databaseCharset, ServerAnswers server) {
        this.server = server;
        UnaryOperator<String> resolve = name -> name.equals(CharsetNames.DEFAULT) ? databaseCharset : name;
        this.old = old;
        this.clauses = clauses;
        this.session = session;
        this.convertTo = resolve.apply(clauses.convertTo);
        String declared = resolve.apply(clauses.charset);
        this.charset = !declared.isEmpty() ? declared : convertTo.isEmpty() ? old.charset() : convertTo;
        this.lastId = old.lastId();
    }

    /** Returns nothing if the clauses were not understood, or do not fit the table as it is known. */
    public static Optional<Result> apply(
            SourceTable old, Alteration clauses, Session session, String databaseCharset, ServerAnswers server) {
        try {
            return clauses.understood
                    ? Optional.of(new TableEditor(old, clauses, session, databaseCharset, server).edit())
                    : Optional.empty();
        } catch (IllegalArgumentException misfit) {
            return Optional.empty();
        }
    }

    private Result edit() {
        require(haveDistinctNames(old.columns()));
        old.columns().stream()
                .filter(column -> !clauses.droppedColumns.contains(column.name()))
                .forEach(column -> columns.add(changed(column)));
        clauses.columns.forEach(this::place);
        Storage storage = new Storage(
                clauses.engine.isEmpty() ? old.storage().engine() : clauses.engine,
                clauses.versioned == null ? old.storage().versioned() : clauses.versioned);
        require(storage.showsInBinlog());
        keepGeneratedKeyFirst(storage);
        List<UniqueIndex> uniques = new UniqueEditor(old, clauses, columns).edit();
        Set<Integer> primary = new HashSet<>();
        uniques.stream().filter(UniqueIndex::isPrimary).forEach(unique -> primary.addAll(unique.columns()));
        columns.replaceAll(column -> primary.contains(column.id()) || clauses.periodColumns.contains(column.name())
                ? column.notNull()
                : column);
        require(!columns.isEmpty() && haveDistinctNames(columns));

        boolean knowsNewValues = old.columns().isEmpty() || fillAdded();
        List<Integer> key = SourceTable.keyOf(columns, uniques, old.keyIds());
        String comment = clauses.comment == null ? old.comment() : clauses.comment;
        SourceTable table =
                new SourceTable(old.version(), lastId, List.copyOf(columns), uniques, key, charset, comment, storage);
        Set<Integer> restated = restated();
        boolean keepsValues = !clauses.ignoresErrors
                && storage.takesRowsOf(old.storage())
                && (!clauses.mayRebuild || (old.storesAsLogged() && table.storesAsLogged()))
                && new ValueChanges(session, server).keepAll(old.columns(), columns, restated)
                && new GeneratedValues(old, session).keepAll(columns, restated, clauses);
        boolean same = table.toDefinition().equals(old.toDefinition()) && !restatesComment();
        boolean keepsInvalidDates = !clauses.mayRebuild || InvalidDates.survive(old, table, session);
        return new Result(
                same ? table : table.inVersion(old.version() + 1), keepsValues, knowsNewValues, keepsInvalidDates);
    }

    // The server's tables of letter case are older than Java's, so it tells apart a few names that are one here.
    private static boolean haveDistinctNames(List<SourceColumn> columns) {
        Set<String> seen = new HashSet<>();
        return columns.stream().allMatch(column -> seen.add(Names.fold(column.name())));
    }

    // A large state records only that a column has a comment. Any restated comment therefore counts as a change, so
    // that reading the binlog again gives the same versions.
    private boolean restatesComment() {
        return old.columns().stream()
                .anyMatch(column ->
                        !column.comment().isEmpty() && clauseFor(column).isPresent());
    }

    private Set<Integer> restated() {
        return old.columns().stream()
                .filter(column ->
                        clauseFor(column).isPresent() || (!convertTo.isEmpty() && ColumnSpec.hasCharset(column.type())))
                .map(SourceColumn::id)
                .collect(Collectors.toSet());
    }

    private Optional<Alteration.ColumnClause> clauseFor(SourceColumn column) {
        return clauses.columns.stream()
                .filter(clause -> clause.oldName() != null && column.isNamed(clause.oldName()))
                .findFirst();
    }

    private SourceColumn changed(SourceColumn column) {
        SourceColumn next = clauseFor(column)
                .map(clause -> declared(clause.column(), column.id()))
                .orElseGet(() -> carriedOver(column));
        return next.startingAs(next.toColumn().holdsAllOf(column.toColumn()) ? column.initial() : null);
    }

    private SourceColumn carriedOver(SourceColumn column) {
        SourceColumn renamed = column.renamed(clauses.renamedColumns.getOrDefault(column.name(), column.name()))
                .inVisibility(clauses.visibility.getOrDefault(column.name(), !column.invisible()));
        return convertTo.isEmpty() || !ColumnSpec.hasCharset(column.type())
                ? renamed
                : renamed.retyped(converted(column.type()));
    }

    // A TEXT grows until it holds as many characters as before.
    private SourceType converted(SourceType type) {
        // The server keeps the bytes of labels, and reads them in the new character set.
        require(type.charset().equals(convertTo)
                || type.labels().stream().allMatch(label -> readsAlike(label, type.charset())));
        long characters = type.largeBytes() / CharsetNames.longestCharacter(type.charset());
        String name = characters == 0
                ? type.name()
                : SourceType.largeName("text", characters * CharsetNames.longestCharacter(convertTo));
        return ColumnSpec.inCharset(new SourceType(name, false, type.size(), 0, "", "", type.labels()), convertTo);
    }

    private boolean readsAlike(@Nullable String label, String from) {
        boolean asciiInBoth = CharsetNames.extendsAscii(from) && CharsetNames.extendsAscii(convertTo);
        return (from.equals("utf8mb3") && convertTo.equals("utf8mb4"))
                || (asciiInBoth && label != null && CharsetNames.isAscii(label));
    }

    private SourceColumn declared(ColumnSpec spec, int id) {
        String own = spec.type().charset();
        return spec.toColumn(
                id, !convertTo.isEmpty() && !own.equals("binary") ? convertTo : own.isEmpty() ? charset : own, server);
    }

    private void place(Alteration.ColumnClause clause) {
        String name = clause.column().name();
        String after = clause.after();
        SourceColumn column;
        if (clause.oldName() == null) {
            if (clause.conditional() && (indexOf(old.columns(), name) >= 0 || indexOf(columns, name) >= 0)) {
                return;
            }
            require(!clauses.newDefaults.contains(name)
                    && (indexOf(old.columns(), name) >= 0 || !clauses.renamedColumns.containsKey(name)));
            column = declared(clause.column(), ++lastId);
            addedDefaults.put(lastId, clause.column().byDefault());
        } else if (indexOf(old.columns(), clause.oldName()) < 0 || clauses.droppedColumns.contains(clause.oldName())) {
            require(clause.conditional());
            return;
        } else if (after == null) {
            return;
        } else {
            require(indexOf(columns, name) >= 0);
            column = columns.remove(indexOf(columns, name));
        }
        int place = after == null ? columns.size() : indexOf(columns, after) + 1;
        require(after == null || after.isEmpty() || place > 0);
        columns.add(place, column);
    }

    // MySQL knows the key that it has generated by these traits alone, and puts a FIRST column after it.
    private void keepGeneratedKeyFirst(Storage storage) {
        if (session.mariaDb() || !old.key().equals(List.of(0)) || !storage.mayBeInnoDb()) {
            return;
        }
        SourceColumn key = old.columns().get(0);
        if (key.isNamed("my_row_id")
                && key.invisible()
                && key.filling() == SourceColumn.Filling.AUTO_INCREMENT
                && key.type().is("bigint")
                && key.type().unsigned()) {
            // The sort is stable, so the others keep their order.
            columns.sort(Comparator.comparing(column -> column.id() != key.id()));
        }
    }

    private boolean fillAdded() {
        InitialValues initials = new InitialValues(session, server);
        boolean known = true;
        for (int i = 0; i < columns.size(); i++) {
            Literal byDefault = addedDefaults.get(columns.get(i).id());
            if (byDefault != null) {
                Optional<SourceColumn> filled = initials.fill(columns.get(i), byDefault);
                known &= filled.isPresent();
                columns.set(i, filled.orElse(columns.get(i)));
            }
        }
        return known;
    }

    static int indexOf(List<SourceColumn> columns, String name) {
        return Iterables.indexOf(columns, column -> column.isNamed(name));
    }

    static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException("the statement does not fit the table");
        }
    }
}
