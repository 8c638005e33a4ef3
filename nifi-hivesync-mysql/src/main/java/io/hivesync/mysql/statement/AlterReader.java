package io.hivesync.mysql.statement;

import io.hivesync.model.TableName;
import io.hivesync.mysql.schema.Alteration;
import io.hivesync.mysql.schema.CharsetNames;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.schema.UniqueIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the clauses of an ALTER TABLE. One that is not known here leaves the whole statement not understood. */
final class AlterReader {
    private final Tokens tokens;
    private final Alteration alteration;
    private final DefinitionReader definitions;
    private final Supplier<TableName> tableNames;
    private final List<Effect> others = new ArrayList<>();
    private @Nullable TableName newName;

    AlterReader(Tokens tokens, Session session, Alteration alteration, Supplier<TableName> tableNames) {
        this.tokens = tokens;
        this.alteration = alteration;
        this.definitions = new DefinitionReader(tokens, session, alteration);
        this.tableNames = tableNames;
    }

    /** Fills the alteration, and returns what else the statement does: a rename, or a change to another table. */
    List<Effect> read(TableName table) {
        if (tokens.accept("WAIT")) {
            tokens.take();
        }
        tokens.accept("NOWAIT");
        while (!tokens.atEnd() && !tokens.at(";")) {
            alteration.mayRebuild |= !changesOnlyCatalog();
            if (!clause()) {
                alteration.understood = false;
                tokens.skipItem();
            }
            tokens.accept(",");
        }
        if (newName != null) {
            others.add(new Effect(Effect.Kind.RENAMED, table, newName, new Alteration()));
        }
        return others;
    }

    private boolean changesOnlyCatalog() {
        return tokens.at("COMMENT", "ENABLE", "DISABLE")
                || (tokens.at("RENAME") && !tokens.isFollowedBy("COLUMN", "INDEX", "KEY"));
    }

    /** Reads one clause. If it does not know the first word, it takes only that and returns false. */
    private boolean clause() {
        if (tokens.at("PARTITION", "REMOVE") || (!tokens.at("RENAME") && tokens.isFollowedBy("PARTITION"))) {
            partitions();
            return true;
        }
        if (definitions.option()) {
            return true;
        }
        boolean quoted = tokens.isQuoted();
        String word = tokens.take();
        String verb = quoted ? "" : word.toUpperCase(Locale.ROOT);
        switch (verb) {
            case "ADD" -> add();
            case "DROP" -> drop();
            case "MODIFY", "CHANGE" -> {
                tokens.accept("COLUMN");
                boolean conditional = tokens.acceptCondition();
                String name = tokens.takeColumn();
                definitions.column(name, verb.equals("CHANGE") ? tokens.takeColumn() : name, conditional);
            }
            case "RENAME" -> rename();
            case "ALTER" -> {
                if (!tokens.at("INDEX", "KEY", "CHECK", "CONSTRAINT")) {
                    tokens.accept("COLUMN");
                    tokens.acceptCondition();
                    String column = tokens.takeColumn();
                    if (tokens.accept("SET") && tokens.at("VISIBLE", "INVISIBLE")) {
                        alteration.visibility.put(column, tokens.at("VISIBLE"));
                    } else {
                        alteration.newDefaults.add(column);
                    }
                }
                tokens.skipItem();
            }
            case "CONVERT" -> convert();
            case "ORDER" -> tokens.find(";");
            case "DISCARD", "IMPORT" -> {
                alteration.changesRows = true;
                tokens.skipItem();
            }
            case "FORCE", "ENABLE", "DISABLE", "WITH", "WITHOUT", "SECONDARY_LOAD", "SECONDARY_UNLOAD" ->
                tokens.accept("KEYS", "VALIDATION");
            default -> {
                return false;
            }
        }
        return true;
    }

    private void add() {
        if (tokens.acceptVersioning()) {
            alteration.versioned = true;
        } else if (tokens.accept("COLUMN") || !definitions.constraint()) {
            boolean conditional = tokens.acceptCondition();
            if (tokens.accept("(")) {
                definitions.elements(conditional);
            } else {
                definitions.column(null, tokens.takeColumn(), conditional);
            }
        }
    }

    private void drop() {
        alteration.mayDropForeignKey |= tokens.at("FOREIGN", "CONSTRAINT");
        if (tokens.accept("PRIMARY")) {
            alteration.droppedIndexes.add(UniqueIndex.PRIMARY);
        } else if (tokens.accept("INDEX", "KEY", "CONSTRAINT")) {
            tokens.acceptCondition();
            alteration.droppedIndexes.add(tokens.take());
        } else if (tokens.acceptVersioning()) {
            alteration.versioned = false;
        } else if (!tokens.at("FOREIGN", "CHECK") && !(tokens.at("PERIOD") && tokens.isFollowedBy("FOR", "IF"))) {
            tokens.accept("COLUMN");
            tokens.acceptCondition();
            alteration.droppedColumns.add(tokens.takeColumn());
        }
        tokens.skipItem();
    }

    private void rename() {
        if (tokens.at("COLUMN", "INDEX", "KEY")) {
            Map<String, String> names =
                    tokens.take().equalsIgnoreCase("COLUMN") ? alteration.renamedColumns : alteration.renamedIndexes;
            tokens.acceptCondition();
            String from = tokens.take();
            tokens.accept("TO");
            names.put(from, tokens.take());
        } else {
            tokens.accept("TO", "AS", "=");
            newName = tableNames.get();
        }
    }

    private void convert() {
        if (tokens.accept("TABLE")) {
            others.add(new Effect(Effect.Kind.DROPPED, tableNames.get()));
            alteration.changesRows = true;
            tokens.find(";");
        } else {
            tokens.accept("TO");
            tokens.acceptCharset();
            alteration.convertTo = CharsetNames.of(tokens.take());
            if (tokens.accept("COLLATE")) {
                tokens.take();
            }
        }
    }

    /** Whatever concerns partitions takes the rest of the statement. */
    private void partitions() {
        boolean reorganizes = tokens.at("REORGANIZE");
        boolean converts = tokens.at("CONVERT");
        alteration.changesRows |= tokens.at("DROP", "TRUNCATE", "EXCHANGE", "CONVERT", "DISCARD", "IMPORT", "REPAIR");
        while (!tokens.atEnd()) {
            if (tokens.accept("TABLE")) {
                Effect other = new Effect(converts ? Effect.Kind.CREATED : Effect.Kind.ALTERED, tableNames.get());
                other.clauses().changesRows = true;
                other.clauses().understood = !converts;
                others.add(other);
            } else {
                // Rows whose value is in no new list are lost without an error.
                alteration.changesRows |= reorganizes && tokens.at("IN");
                tokens.take();
            }
        }
    }
}
