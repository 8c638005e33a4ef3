package io.hivesync.mysql.catalog;

import io.hivesync.model.TableName;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.catalog.ForeignKey.Action;
import io.hivesync.mysql.schema.Alteration;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.statement.Effect;
import io.hivesync.mysql.statement.StatementReader;
import io.hivesync.mysql.statement.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A table as SHOW CREATE TABLE prints it. An account with only SELECT sees all its foreign keys and expressions nowhere
 * else.
 */
record ShowCreateTable(TableName table, String ddl) {
    /** Returns nothing if the account has no right on the whole table. Rights on all its columns are not enough. */
    static Optional<ShowCreateTable> of(Connection connection, TableName table) throws SQLException {
        try {
            String ddl = Sql.one(connection, "SHOW CREATE TABLE " + Sql.quote(table), row -> row.getString(2));
            return Optional.of(new ShowCreateTable(table, ddl));
        } catch (SQLException e) {
            if (Sql.isDenied(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Returns the foreign keys that carry a change of the parent on to this table. */
    List<ForeignKey> cascadingKeys(UnaryOperator<TableName> fold) {
        List<ForeignKey> keys = new ArrayList<>();
        Tokens tokens = new Tokens(ddl, Session.PLAIN);
        while (tokens.find("FOREIGN")) {
            List<String> columns = lowerCase(tokens.takeList());
            tokens.find("REFERENCES");
            TableName parent = fold.apply(tokens.takeTable(table.database()));
            List<String> referenced = lowerCase(tokens.takeList());
            Map<String, Action> actions = new HashMap<>();
            while (tokens.accept("ON")) {
                String event = tokens.take();
                Action action =
                        tokens.at("CASCADE") ? Action.CASCADE : tokens.at("SET") ? Action.SET_NULL : Action.NONE;
                actions.put(event, action);
                tokens.skip("CASCADE", "SET", "NULL", "DEFAULT", "NO", "ACTION", "RESTRICT");
            }
            Action onDelete = actions.getOrDefault("DELETE", Action.NONE);
            Action onUpdate = actions.getOrDefault("UPDATE", Action.NONE);
            if (onDelete != Action.NONE || onUpdate != Action.NONE) {
                keys.add(new ForeignKey(parent, referenced, table, columns, onDelete, onUpdate));
            }
        }
        return keys;
    }

    private static List<String> lowerCase(List<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    boolean isVersioned() {
        return new Tokens(ddl, Session.PLAIN).find("VERSIONING");
    }

    /** Returns the table's columns and options. A view has none. */
    Alteration clauses() {
        return StatementReader.read(ddl, new Session(false, 0, table.database(), true, true), name -> name).stream()
                .map(Effect::clauses)
                .findFirst()
                .orElseGet(Alteration::new);
    }
}
