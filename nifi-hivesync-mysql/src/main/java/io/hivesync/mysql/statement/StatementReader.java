package io.hivesync.mysql.statement;

import io.hivesync.model.TableName;
import io.hivesync.mysql.schema.Alteration;
import io.hivesync.mysql.schema.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Tells a statement's effects. Its first words say what it is. Only DDL on tables and databases is read further. */
public final class StatementReader {
    private final Tokens tokens;
    private final Session session;
    private final UnaryOperator<String> fold;
    private final List<Effect> effects = new ArrayList<>();

    private StatementReader(String sql, Session session, UnaryOperator<String> fold) {
        this.tokens = new Tokens(sql, session);
        this.session = session;
        this.fold = fold;
    }

    /** Reads one statement. {@code fold} gives a name the letter case that the server stores it in. */
    public static List<Effect> read(String sql, Session session, UnaryOperator<String> fold) {
        StatementReader reader = new StatementReader(sql, session, fold);
        reader.statement();
        return reader.effects;
    }

    private void statement() {
        if (tokens.accept("SET") && !(tokens.accept("STATEMENT") && tokens.find("FOR"))) {
            return;
        }
        // MariaDB runs the write that it analyzes.
        if (tokens.accept("ANALYZE") && tokens.accept("FORMAT")) {
            tokens.accept("=");
            tokens.take();
        }
        switch (tokens.take().toUpperCase(Locale.ROOT)) {
            case "CREATE" -> create();
            case "ALTER" -> alter();
            case "DROP" -> drop();
            case "RENAME" -> rename();
            case "TRUNCATE" -> {
                tokens.accept("TABLE");
                add(Effect.Kind.TRUNCATED, table());
            }
            case "REPAIR" -> {
                tokens.find("TABLE", "TABLES");
                tables().forEach(table -> add(Effect.Kind.ALTERED, table).changesRows = true);
            }
            case "OPTIMIZE" -> {
                tokens.find("TABLE", "TABLES");
                tables().forEach(table -> add(Effect.Kind.REBUILT, table));
            }
            case "INSERT", "REPLACE" -> {
                tokens.skip("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "IGNORE", "INTO");
                add(Effect.Kind.WRITTEN, table());
            }
            case "LOAD" -> {
                tokens.find("TABLE");
                add(Effect.Kind.WRITTEN, table());
            }
            case "UPDATE", "DELETE", "WITH" -> writtenTables();
            // A stored function that writes is logged as a call to it.
            case "SELECT", "DO" -> add(Effect.Kind.WRITTEN, new TableName(table().database(), ""));
            default -> {}
        }
    }

    private void create() {
        boolean replace = tokens.accept("OR") && tokens.accept("REPLACE");
        if (tokens.accept("TEMPORARY")) {
            tokens.take();
            tokens.acceptCondition();
            add(Effect.Kind.TEMPORARY_CREATED, table());
        } else if (tokens.accept("TABLE")) {
            createTable(tokens.acceptCondition() ? Effect.Kind.CREATED_IF_ABSENT : Effect.Kind.CREATED);
        } else if (tokens.accept("DATABASE", "SCHEMA")) {
            Effect.Kind kind =
                    tokens.acceptCondition() ? Effect.Kind.DATABASE_CREATED_IF_ABSENT : Effect.Kind.DATABASE_CREATED;
            TableName database = database(tokens.take());
            if (replace) {
                add(Effect.Kind.DATABASE_DROPPED, database);
            }
            clauses(add(kind, database)).options();
        } else {
            createIndex(replace);
        }
    }

    private void createTable(Effect.Kind kind) {
        TableName table = table();
        if (tokens.at("LIKE") || (tokens.at("(") && tokens.isFollowedBy("LIKE"))) {
            tokens.find("LIKE");
            effects.add(new Effect(kind, table, table(), new Alteration()));
        } else {
            clauses(add(kind, table)).tableBody();
        }
    }

    private void createIndex(boolean replace) {
        tokens.accept("ONLINE", "OFFLINE");
        boolean unique = tokens.accept("UNIQUE");
        tokens.accept("FULLTEXT", "SPATIAL", "VECTOR");
        if (tokens.accept("INDEX")) {
            boolean conditional = tokens.acceptCondition();
            String index = tokens.take();
            tokens.find("ON");
            Alteration alteration = add(Effect.Kind.ALTERED, table());
            alteration.mayRebuild = true;
            if (replace) {
                alteration.droppedIndexes.add(index);
            }
            if (unique) {
                clauses(alteration).uniqueColumns(index, conditional);
            }
        }
    }

    private void drop() {
        Effect.Kind kind = tokens.accept("TEMPORARY") ? Effect.Kind.TEMPORARY_DROPPED : Effect.Kind.DROPPED;
        tokens.accept("ONLINE", "OFFLINE");
        String what = tokens.take().toUpperCase(Locale.ROOT);
        tokens.acceptCondition();
        switch (what) {
            case "TABLE", "TABLES" -> tables().forEach(table -> add(kind, table));
            case "DATABASE", "SCHEMA" -> add(Effect.Kind.DATABASE_DROPPED, database(tokens.take()));
            case "INDEX" -> {
                String index = tokens.take();
                tokens.find("ON");
                Alteration alteration = add(Effect.Kind.ALTERED, table());
                alteration.droppedIndexes.add(index);
                alteration.mayRebuild = true;
            }
            default -> {}
        }
    }

    private void rename() {
        if (tokens.accept("TABLE", "TABLES")) {
            tokens.acceptCondition();
            do {
                TableName from = table();
                tokens.find("TO");
                effects.add(new Effect(Effect.Kind.RENAMED, from, table(), new Alteration()));
            } while (tokens.accept(","));
        }
    }

    private void alter() {
        boolean ignore = false;
        while (tokens.at("ONLINE", "OFFLINE", "IGNORE")) {
            ignore |= tokens.take().equalsIgnoreCase("IGNORE");
        }
        if (tokens.accept("DATABASE", "SCHEMA")) {
            boolean unnamed = tokens.at("DEFAULT", "CHARACTER", "CHAR", "CHARSET", "COLLATE");
            clauses(add(Effect.Kind.DATABASE_ALTERED, database(unnamed ? session.database() : tokens.take())))
                    .options();
        } else if (tokens.accept("TABLE")) {
            tokens.acceptCondition();
            TableName table = table();
            Alteration alteration = add(Effect.Kind.ALTERED, table);
            alteration.ignoresErrors = ignore;
            effects.addAll(new AlterReader(tokens, session, alteration, this::table).read(table));
        }
    }

    // Any name before SET or WHERE may be a table that is written. One that is not costs a needless copy at worst.
    private void writtenTables() {
        boolean nameFollows = true;
        while (!tokens.atEnd() && !(tokens.depth() == 0 && tokens.at("SET", "WHERE"))) {
            if (tokens.accept("FROM", "JOIN", "STRAIGHT_JOIN", "USING", "UPDATE", ",", "(")) {
                nameFollows = true;
            } else if (nameFollows && !tokens.at("LOW_PRIORITY", "QUICK", "IGNORE")) {
                add(Effect.Kind.WRITTEN, table());
                nameFollows = false;
            } else {
                tokens.take();
            }
        }
    }

    private DefinitionReader clauses(Alteration alteration) {
        return new DefinitionReader(tokens, session, alteration);
    }

    private List<TableName> tables() {
        List<TableName> tables = new ArrayList<>();
        do {
            tables.add(table());
        } while (tokens.accept(","));
        return tables;
    }

    private TableName table() {
        TableName name = tokens.takeTable(session.database());
        return new TableName(fold.apply(name.database()), fold.apply(name.table()));
    }

    private TableName database(String name) {
        return new TableName(fold.apply(name), "");
    }

    private Alteration add(Effect.Kind kind, TableName table) {
        Effect effect = new Effect(kind, table);
        effects.add(effect);
        return effect.clauses();
    }
}
