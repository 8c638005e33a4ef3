package io.hivesync.mysql.statement;

import io.hivesync.mysql.schema.Alteration;
import io.hivesync.mysql.schema.CharsetNames;
import io.hivesync.mysql.schema.ColumnSpec;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.schema.UniqueIndex;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the parts that CREATE and ALTER share: columns, indexes and options. */
record DefinitionReader(Tokens tokens, Session session, Alteration alteration) {
    private static final String[] IDLE_OPTIONS = Tokens.words("""
            AUTOEXTEND_SIZE AUTO_INCREMENT AVG_ROW_LENGTH CHECKSUM COMPRESSION DELAY_KEY_WRITE ENCRYPTED ENCRYPTION
            ENCRYPTION_KEY_ID ENGINE_ATTRIBUTE INSERT_METHOD KEY_BLOCK_SIZE LOCK MAX_ROWS MIN_ROWS PACK_KEYS
            PAGE_CHECKSUM PAGE_COMPRESSED PAGE_COMPRESSION_LEVEL ROW_FORMAT SECONDARY_ENGINE
            SECONDARY_ENGINE_ATTRIBUTE STATS_AUTO_RECALC STATS_PERSISTENT STATS_SAMPLE_PAGES STORAGE TABLESPACE
            TABLE_CHECKSUM TRANSACTIONAL
            """);

    /** Reads what follows the name in CREATE TABLE. */
    void tableBody() {
        if (tokens.at("(") && !tokens.isFollowedBy("SELECT", "WITH", "(")) {
            tokens.take();
            elements(false);
        }
        options();
    }

    /** Reads to the end. In row format the server logs no query in a CREATE TABLE, and its rows follow as events. */
    void options() {
        while (!tokens.atEnd()) {
            if (tokens.at("SELECT") || (tokens.depth() == 0 && tokens.at("TABLE", "VALUES"))) {
                alteration.understood = false;
                return;
            }
            if (tokens.depth() > 0 || !option()) {
                tokens.take();
            }
        }
    }

    /** Reads a list whose opening parenthesis has been taken. */
    void elements(boolean conditional) {
        do {
            if (!constraint()) {
                column(null, tokens.takeColumn(), conditional);
            }
        } while (tokens.accept(","));
        alteration.understood &= tokens.accept(")");
    }

    void column(@Nullable String oldName, String name, boolean conditional) {
        ColumnReader reader = new ColumnReader(tokens, session);
        Optional<ColumnSpec> column = reader.read(name);
        String after = tokens.accept("FIRST") ? "" : tokens.accept("AFTER") ? tokens.take() : null;
        column.ifPresent(
                spec -> alteration.columns.add(new Alteration.ColumnClause(oldName, spec, after, conditional)));
        alteration.understood &= column.isPresent();
        alteration.addsForeignKey |= reader.hasReference();
        if (reader.asksForVersioning()) {
            alteration.versioned = true;
        }
        reader.indexes()
                .forEach(index -> alteration.uniques.add(
                        new Alteration.UniqueClause(index, List.of(name), Set.of(), false, conditional)));
    }

    /** Reads an index, a foreign key or a check, if one stands here. */
    boolean constraint() {
        String name = "";
        if (tokens.accept("CONSTRAINT")) {
            tokens.acceptCondition();
            name = tokens.at("PRIMARY", "UNIQUE", "FOREIGN", "CHECK") ? "" : tokens.take();
        }
        alteration.addsForeignKey |= tokens.at("FOREIGN");
        if (tokens.at("PRIMARY", "UNIQUE")) {
            boolean primary = tokens.take().equalsIgnoreCase("PRIMARY");
            tokens.accept("KEY", "INDEX");
            boolean conditional = tokens.acceptCondition();
            name = tokens.at("(", "USING") ? name : tokens.take();
            uniqueColumns(primary ? UniqueIndex.PRIMARY : name, conditional);
        } else if (tokens.at("PERIOD") && tokens.isFollowedBy("FOR", "IF")) {
            alteration.periodColumns.addAll(tokens.takeList());
        } else if (!tokens.at("INDEX", "KEY", "FULLTEXT", "SPATIAL", "FOREIGN", "CHECK")
                && !(tokens.at("VECTOR") && tokens.isFollowedBy("INDEX", "KEY", "("))) {
            return false;
        }
        tokens.skipItem();
        return true;
    }

    /** Reads a unique index's list. One with an expression or a period in it says nothing of its columns alone. */
    void uniqueColumns(String name, boolean conditional) {
        List<String> columns = new ArrayList<>();
        Set<String> prefixed = new HashSet<>();
        boolean plain = true;
        boolean hashed = false;
        while (!tokens.atEnd() && !tokens.accept("(")) {
            hashed |= acceptHash();
        }
        do {
            if (tokens.at("(")) {
                plain = false;
            } else {
                String column = tokens.take();
                columns.add(column);
                if (tokens.at("(")) {
                    prefixed.add(column);
                }
                alteration.understood &= !tokens.at("WITHOUT");
            }
            tokens.skipItem();
        } while (tokens.accept(","));
        tokens.accept(")");
        hashed |= tokens.at("USING") && acceptHash();
        if (plain) {
            alteration.uniques.add(new Alteration.UniqueClause(name, columns, prefixed, hashed, conditional));
        }
    }

    /** Moves past at least one token. InnoDB on MySQL takes USING HASH and makes a tree. */
    private boolean acceptHash() {
        return tokens.take().equalsIgnoreCase("USING") && tokens.accept("HASH") && session.mariaDb();
    }

    /** Reads a table option, if one stands here. An engine can have its own, which take an equals sign. */
    boolean option() {
        if (tokens.at("DEFAULT") && tokens.isFollowedBy("CHARACTER", "CHAR", "CHARSET", "COLLATE")) {
            tokens.take();
        }
        if (tokens.acceptCharset()) {
            alteration.charset = CharsetNames.of(value());
        } else if (tokens.accept("COLLATE")) {
            String charset = CharsetNames.ofCollation(value());
            alteration.charset = charset.isEmpty() ? alteration.charset : charset;
        } else if (tokens.accept("COMMENT")) {
            alteration.comment = value();
        } else if (tokens.accept("ENGINE")) {
            alteration.engine = value();
        } else if (tokens.accept("ALGORITHM")) {
            alteration.demandsRebuild = value().equalsIgnoreCase("COPY");
        } else if (tokens.accept("UNION")) {
            union();
        } else if (tokens.at("WITH") && tokens.isFollowedBy("SYSTEM")) {
            alteration.versioned = tokens.find("VERSIONING");
        } else if (tokens.at("STORAGE") && tokens.isFollowedBy("ENGINE")) {
            tokens.take();
        } else if (tokens.at(IDLE_OPTIONS) || (!tokens.at("RENAME") && tokens.isFollowedBy("="))) {
            // An option that is not known here may point the table at other rows.
            alteration.changesRows |= !tokens.at(IDLE_OPTIONS);
            tokens.take();
            value();
        } else {
            return false;
        }
        return true;
    }

    private void union() {
        tokens.find("(");
        while (!tokens.atEnd() && !tokens.accept(")")) {
            alteration.union.add(tokens.takeTable(session.database()));
            tokens.accept(",");
        }
    }

    private String value() {
        tokens.accept("=");
        return tokens.take();
    }
}
