package io.hivesync.mysql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.model.TableName;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.Sql;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The foreign keys that carry a parent's change on to its children, of which the binlog holds no rows. */
public final class ForeignKeyGraph {
    private final Map<TableName, List<ForeignKey>> byParent = new HashMap<>();
    private final Map<TableName, List<ForeignKey>> byChild = new HashMap<>();
    private final Map<TableName, Boolean> onCycle = new HashMap<>();
    private final Map<ForeignKey, Set<TableName>> reaches = new HashMap<>();
    private final Set<TableName> hidden = new LinkedHashSet<>();
    private final Set<TableName> versioned = new HashSet<>();
    private final FilePosition readFrom;
    private FilePosition readUntil;
    private boolean whole;

    private ForeignKeyGraph(FilePosition now) {
        readFrom = now;
        readUntil = now;
    }

    /** Reads the foreign keys that the catalog lists, and those that lead to captured tables even if it hides them. */
    public static ForeignKeyGraph load(SourceServer server, Collection<TableName> captured) throws SQLException {
        ForeignKeyGraph cascades = new ForeignKeyGraph(server.binlogEnd());
        // MariaDB would make a temporary table for each table of information_schema itself.
        String sql = "SELECT DISTINCT BINARY TABLE_SCHEMA, BINARY TABLE_NAME FROM information_schema.KEY_COLUMN_USAGE"
                + " WHERE TABLE_SCHEMA <> 'information_schema' AND REFERENCED_TABLE_NAME IS NOT NULL";
        Sql.RowMapper<TableName> name =
                row -> new TableName(new String(row.getBytes(1), UTF_8), new String(row.getBytes(2), UTF_8));
        List<TableName> children = new ArrayList<>(server.query(sql, row -> server.fold(name.map(row))));
        Grants grants = new Grants(server);
        cascades.whole = grants.mayReadServer();
        if (!cascades.whole) {
            var byDatabase = captured.stream().collect(Collectors.groupingBy(TableName::database));
            for (List<TableName> some : byDatabase.values()) {
                if (!grants.mayReadDatabase(some.get(0).database())) {
                    children.addAll(some);
                }
            }
        }
        cascades.readUpFrom(server, children);
        cascades.readUntil = server.binlogEnd();
        return cascades;
    }

    /** Reads only the foreign keys that lead to one table. */
    static ForeignKeyGraph above(SourceServer server, TableName table, FilePosition now) throws SQLException {
        ForeignKeyGraph cascades = new ForeignKeyGraph(now);
        cascades.readUpFrom(server, List.of(table));
        return cascades;
    }

    private void readUpFrom(SourceServer server, List<TableName> children) throws SQLException {
        Set<TableName> met = new LinkedHashSet<>(children);
        Deque<TableName> unread = new ArrayDeque<>(met);
        while (!unread.isEmpty()) {
            for (ForeignKey key : read(server, unread.removeFirst())) {
                byParent.computeIfAbsent(key.parent(), table -> new ArrayList<>())
                        .add(key);
                byChild.computeIfAbsent(key.child(), table -> new ArrayList<>()).add(key);
                if (met.add(key.parent())) {
                    unread.add(key.parent());
                }
            }
        }
    }

    private List<ForeignKey> read(SourceServer server, TableName table) throws SQLException {
        try {
            ShowCreateTable declared =
                    ShowCreateTable.of(server.connection(), table).orElse(null);
            if (declared == null) {
                hidden.add(table);
                return List.of();
            }
            if (declared.isVersioned()) {
                versioned.add(table);
            }
            return declared.cascadingKeys(server::fold);
        } catch (SQLException e) {
            if (Sql.isMissing(e)) {
                return List.of();
            }
            throw e;
        }
    }

    /** Tells whether the account saw every table of the server, so that no later grant can add to these. */
    public boolean isWhole() {
        return whole;
    }

    /**
     * Returns the tables that a cascade could reach unnoticed. Each maps to the table, itself or an ancestor, whose
     * foreign keys the account may not see.
     */
    public Map<TableName, TableName> unwatched() {
        Map<TableName, TableName> causes = new HashMap<>();
        for (TableName table : hidden) {
            causes.put(table, table);
            referring(table).forEach(key -> reachOf(key).forEach(below -> causes.putIfAbsent(below, table)));
        }
        return causes;
    }

    /** Tells whether the binlog shows this parent's deletes as updates. */
    public boolean isVersioned(TableName parent) {
        return versioned.contains(parent);
    }

    /** Returns a position such that the graph reflects every statement before it. */
    public FilePosition readFrom() {
        return readFrom;
    }

    /** Returns a position such that the graph reflects no statement after it. */
    public FilePosition readUntil() {
        return readUntil;
    }

    public List<ForeignKey> referring(TableName parent) {
        return byParent.getOrDefault(parent, List.of());
    }

    /** Returns the foreign keys that the table itself declares. */
    public List<ForeignKey> declaredBy(TableName child) {
        return byChild.getOrDefault(child, List.of());
    }

    /** Tells whether foreign keys lead from the table through others back to itself, whether or not one cascade can take them all. */
    public boolean isOnCycle(TableName table) {
        return onCycle.computeIfAbsent(table, start -> {
            Set<TableName> below = new HashSet<>();
            addBelow(start, below);
            return below.contains(start);
        });
    }

    private void addBelow(TableName table, Set<TableName> below) {
        for (ForeignKey key : referring(table)) {
            if (!key.child().equals(table) && below.add(key.child())) {
                addBelow(key.child(), below);
            }
        }
    }

    /** Returns the foreign keys of which the table is the parent or the child. */
    public List<ForeignKey> touching(TableName table) {
        return byParent.values().stream()
                .flatMap(List::stream)
                .filter(key -> key.parent().equals(table) || key.child().equals(table))
                .toList();
    }

    /** Returns the tables, at any depth, that a change can reach through this key. */
    public Set<TableName> reachOf(ForeignKey key) {
        return reaches.computeIfAbsent(key, first -> {
            Set<ForeignKey> passed = new HashSet<>();
            walk(first, passed);
            return passed.stream().map(ForeignKey::child).collect(Collectors.toUnmodifiableSet());
        });
    }

    private void walk(ForeignKey key, Set<ForeignKey> passed) {
        if (passed.add(key)) {
            referring(key.child()).stream().filter(key::leadsTo).forEach(next -> walk(next, passed));
        }
    }
}
