package io.hivesync.mysql.statement;

import io.hivesync.mysql.schema.ColumnSpec;
import io.hivesync.mysql.schema.Literal;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.schema.UniqueIndex;
import io.hivesync.mysql.value.Formula;
import io.hivesync.mysql.value.SourceColumn.Filling;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one column's type and attributes, and skips those that do not bear on its values. */
final class ColumnReader {
    private final Tokens tokens;
    private final Session session;
    private final TypeReader type;
    // A repeated KEY or UNIQUE makes one index.
    private final Set<String> indexes = new LinkedHashSet<>();
    private @Nullable Boolean nullable;
    private Filling filling = Filling.GIVEN;
    private Literal byDefault = Literal.of(Literal.Kind.ABSENT);
    private String comment = "";
    private @Nullable Formula formula;
    private boolean versioned;
    private boolean invisible;
    private boolean refers;
    private boolean understood = true;

    ColumnReader(Tokens tokens, Session session) {
        this.tokens = tokens;
        this.session = session;
        this.type = new TypeReader(tokens, session);
    }

    /** Reads up to FIRST, AFTER or the end of the clause. It returns nothing for an unsupported type or attribute. */
    Optional<ColumnSpec> read(String name) {
        if (tokens.at("SERIAL")) {
            serial();
        }
        type.readName();
        while (!tokens.atEndOfItem() && !tokens.at("FIRST", "AFTER", "REMOVE")) {
            if (!type.readAttribute()) {
                attribute();
            }
        }
        return type.result().filter(any -> understood).map(declared -> {
            boolean nullByDefault =
                    switch (filling) {
                        case GENERATED -> true;
                        case ROW_START, ROW_END -> false;
                        case GIVEN, AUTO_INCREMENT -> session.explicitTimestamps() || !declared.is("timestamp");
                    };
            boolean takesNull = nullable == null ? nullByDefault : nullable;
            return new ColumnSpec(name, declared, takesNull, filling, byDefault, comment, formula, invisible);
        });
    }

    /** Returns the names of the unique indexes that the column declares, which are empty where the server chooses. */
    Set<String> indexes() {
        return indexes;
    }

    boolean hasReference() {
        return refers;
    }

    /** Tells whether it has WITH SYSTEM VERSIONING, which makes a new table versioned. */
    boolean asksForVersioning() {
        return versioned;
    }

    private void attribute() {
        if (tokens.at("(") || tokens.isQuoted()) {
            tokens.skipOne();
            return;
        }
        switch (tokens.take().toUpperCase(Locale.ROOT)) {
            case "NULL" -> nullable = true;
            case "NOT" -> nullable = tokens.accept("NULL") ? Boolean.FALSE : nullable;
            case "DEFAULT" -> byDefault = new LiteralReader(tokens, session).read();
            case "AUTO_INCREMENT" -> counts();
            case "SERIAL" -> {
                tokens.skip("DEFAULT", "VALUE");
                serial();
            }
            case "UNIQUE" -> {
                tokens.accept("KEY");
                indexes.add("");
            }
            case "KEY" -> indexes.add(UniqueIndex.PRIMARY);
            case "COMMENT" -> comment = tokens.take();
            case "INVISIBLE" -> invisible = true;
            case "VISIBLE" -> invisible = false;
            case "AS" -> computed();
            case "STORED", "PERSISTENT" ->
                formula = formula == null ? null : new Formula(formula.names(), true, formula.calls());
            case "WITH" -> versioned |= tokens.acceptVersioning();
            case "REFERENCES" -> {
                tokens.takeTable("");
                refers = true;
            }
            // The word after these is no attribute of the column, as in a foreign key's SET NULL.
            case "SET", "COLUMN_FORMAT", "STORAGE" -> tokens.take();
            case "CONSTRAINT" -> {
                if (!tokens.at("CHECK", "REFERENCES")) {
                    tokens.take();
                }
            }
            default -> {}
        }
    }

    private void computed() {
        if (tokens.accept("ROW")) {
            filling = tokens.take().equalsIgnoreCase("END") ? Filling.ROW_END : Filling.ROW_START;
        } else if (tokens.at("(")) {
            filling = Filling.GENERATED;
            formula = FormulaReader.read(tokens);
        } else {
            understood = false;
        }
    }

    private void serial() {
        counts();
        indexes.add("");
    }

    private void counts() {
        filling = Filling.AUTO_INCREMENT;
        nullable = false;
    }
}
