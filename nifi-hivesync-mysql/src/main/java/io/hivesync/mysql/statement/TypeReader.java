package io.hivesync.mysql.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.hivesync.mysql.schema.CharsetNames;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.value.SourceType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a type under any of its names, and gives it the one that the catalog uses. */
final class TypeReader {
    private static final int LONGEST_FLOAT_BITS = 24;
    private static final int USUAL_DIGITS = 10;
    private static final int MOST_DIGITS = 65;

    private final Tokens tokens;
    private final Session session;
    private final List<Integer> numbers = new ArrayList<>();
    private final List<String> labels = new ArrayList<>();
    private String name = "";
    private String charset = "";
    private boolean unsigned;
    private boolean understood = true;

    TypeReader(Tokens tokens, Session session) {
        this.tokens = tokens;
        this.session = session;
    }

    void readName() {
        String word = word();
        boolean oracle = session.mariaDb() && session.has(Session.Mode.ORACLE);
        boolean maxDb = session.has(Session.Mode.MAXDB);
        if (tokens.accept(".")) {
            oracle = word.equals("oracle_schema");
            maxDb = word.equals("maxdb_schema");
            word = word();
        }
        if (word.equals("national") || word.equals("nchar") || word.equals("nvarchar")) {
            charset = "utf8mb3";
            word = word.equals("national") ? word() : word.substring(1);
        }
        name = switch (word) {
            case "bool", "boolean", "int1" -> "tinyint";
            case "int2" -> "smallint";
            case "int3", "middleint" -> "mediumint";
            case "int4", "integer" -> "int";
            case "int8", "serial" -> "bigint";
            case "dec", "numeric", "fixed" -> "decimal";
            case "number" -> tokens.at("(") ? "decimal" : "double";
            case "float4" -> "float";
            case "float8" -> "double";
            case "real" -> session.has(Session.Mode.REAL_AS_FLOAT) ? "float" : "double";
            case "char", "character" -> tokens.accept("VARYING", "VARCHAR", "VARCHARACTER") ? "varchar" : "char";
            case "varcharacter", "varchar2" -> "varchar";
            case "long" -> longName();
            case "raw" -> "varbinary";
            case "clob" -> "longtext";
            case "blob" -> oracle && !tokens.at("(") ? "longblob" : word;
            case "date" -> oracle ? "datetime" : word;
            case "timestamp" -> maxDb ? "datetime" : word;
            case "sql_tsi_year" -> "year";
            case "geomcollection" -> "geometrycollection";
            case "json" -> session.mariaDb() ? "longtext" : word;
            default -> word;
        };
        unsigned = word.equals("serial");
        charset = word.equals("json") && session.mariaDb() ? "utf8mb4" : charset;
        tokens.accept("PRECISION");
        if (tokens.accept("(")) {
            arguments();
        }
    }

    private String word() {
        return tokens.take().toLowerCase(Locale.ROOT);
    }

    private String longName() {
        if (tokens.accept("VARBINARY")) {
            return "mediumblob";
        }
        if (tokens.at("CHAR", "CHARACTER") && tokens.isFollowedBy("VARYING")) {
            tokens.take();
        }
        tokens.accept("VARYING", "VARCHAR", "VARCHARACTER");
        return "mediumtext";
    }

    private void arguments() {
        do {
            boolean quoted = tokens.isQuoted();
            String argument = tokens.take();
            if (quoted) {
                labels.add(argument);
            } else if (argument.matches("\\d{1,10}")) {
                numbers.add((int) Math.min(Long.parseLong(argument), Integer.MAX_VALUE));
            } else {
                understood = false;
            }
            understood &= tokens.atEndOfItem();
            tokens.skipItem();
        } while (tokens.accept(","));
        tokens.accept(")");
    }

    /** Reads an attribute that belongs to the type, if one stands here. */
    boolean readAttribute() {
        if (tokens.accept("UNSIGNED", "ZEROFILL")) {
            unsigned = true;
        } else if (tokens.acceptCharset()) {
            charset = CharsetNames.of(tokens.take());
        } else if (tokens.accept("COLLATE")) {
            String ofCollation = CharsetNames.ofCollation(tokens.take());
            charset = charset.isEmpty() ? ofCollation : charset;
        } else if (tokens.at("ASCII", "UNICODE", "BYTE")) {
            charset = requireNonNull(Map.of("ascii", "latin1", "unicode", "ucs2", "byte", "binary")
                    .get(word()));
        } else {
            return false;
        }
        return true;
    }

    Optional<SourceType> result() {
        int first = numbers.isEmpty() ? 0 : numbers.get(0);
        int second = numbers.size() < 2 ? 0 : numbers.get(1);
        SourceType type =
                switch (name) {
                    case "decimal" -> type(name, first == 0 && second == 0 ? USUAL_DIGITS : first, second);
                    case "float", "double" ->
                        numbers.size() == 2
                                ? type(name, first, second)
                                : type(first > LONGEST_FLOAT_BITS ? "double" : name, 0, 0);
                    case "datetime", "timestamp", "time" -> type(name, 0, first);
                    case "year" -> type(name, first == 2 ? 2 : 0, 0);
                    case "bit" -> type(name, Math.max(first, 1), 0);
                    case "char", "binary" -> type(name, numbers.isEmpty() ? 1 : first, 0);
                    case "varchar", "varbinary", "text", "blob" -> type(name, first, 0);
                    default -> type(name, 0, 0);
                };
        boolean possible = type.scale() <= MOST_DIGITS
                && (!type.is("decimal") || type.size() <= MOST_DIGITS)
                && (!type.is("char", "binary") || type.size() <= 0xff)
                && type.is("enum", "set") != labels.isEmpty();
        return understood && possible ? Optional.of(type) : Optional.empty();
    }

    private SourceType type(String typeName, int size, int scale) {
        List<@Nullable String> kept = new ArrayList<>();
        CharMatcher ignored = charset.equals("binary") ? CharMatcher.none() : CharMatcher.is(' ');
        labels.forEach(label -> kept.add(ignored.trimTrailingFrom(label)));
        return new SourceType(typeName, unsigned && !typeName.equals("year"), size, scale, charset, "", kept);
    }
}
