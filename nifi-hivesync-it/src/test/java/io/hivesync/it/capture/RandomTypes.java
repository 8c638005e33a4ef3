package io.hivesync.it.capture;

import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** Random column types, defaults and values, in the many spellings that the servers take. */
record RandomTypes(Random random, boolean mariaDb) {
    private static final String[] WORDS = {
        "''",
        "'a'",
        "'A'",
        "'b '",
        "'red'",
        "'é'",
        "'中😀'",
        "'it''s'",
        "'12'",
        "'red,green'",
        "'RED'",
        "'e'",
        "'a     '",
        "'c:\\\\n'",
        "'ß'",
        "'2'"
    };

    String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    String sometimes(int oneIn, String text) {
        return oneIn(oneIn) ? text : "";
    }

    String charset() {
        return pick("utf8mb4", "utf8mb4", "utf8", "latin1", "cp1251", "ucs2", "utf16", "ascii");
    }

    /** Returns the clause after a text column's type that says how it is stored and compared. */
    String encoding() {
        return oneIn(6)
                ? " COLLATE "
                        + pick(
                                "utf8mb4_bin",
                                "utf8mb4_general_ci",
                                "utf8mb4_unicode_ci",
                                "utf8mb4_roman_ci",
                                "utf8mb4_turkish_ci",
                                "latin1_bin",
                                "latin1_german2_ci")
                : sometimes(3, " CHARSET " + (oneIn(12) ? "binary" : charset())) + sometimes(12, " BINARY");
    }

    /** Returns the declaration, without the name, of a column that is computed from these two. */
    String generated(String one, String other) {
        return pick(
                                "INT AS (LENGTH(%1$s))",
                                "VARCHAR(60) AS (LEFT(CONCAT(%1$s, '-', %2$s), 60))",
                                "VARCHAR(60) AS (LEFT(UPPER(%1$s), 60))",
                                "INT AS (%1$s = 'A')",
                                "INT AS (%1$s > %2$s)",
                                "DOUBLE AS (%1$s * 2)",
                                "DECIMAL(30,10) AS (LENGTH(%1$s) / 7)",
                                "DATE AS (DATE(%1$s))",
                                "INT AS (HOUR(%1$s))",
                                "INT AS (CRC32(%1$s))")
                        .formatted(one, other)
                + pick(" VIRTUAL", " STORED");
    }

    String engine() {
        return pick("InnoDB", "MyISAM", "MyISAM", "MEMORY", "CSV", mariaDb ? "Aria" : "ARCHIVE");
    }

    String type() {
        return typeLike(pick(
                "int", "int", "decimal", "float", "bit", "year", "date", "time", "char", "char", "text", "binary",
                "enum", "set", "json", "point"));
    }

    /** Another type of the same family as one that SHOW COLUMNS prints. */
    String typeLike(String declared) {
        String encoding = encoding();
        String digits = pick("", "", "(1)", "(3)", "(6)");
        return switch (familyOf(declared)) {
            case "int" ->
                pick("TINYINT", "SMALLINT", "MEDIUMINT", "INT", "INTEGER(4)", "BIGINT", "INT8", "DECIMAL(22)")
                        + pick("", "", "", "", " UNSIGNED", " UNSIGNED", " ZEROFILL");
            case "decimal" ->
                pick(
                        "DECIMAL",
                        "NUMERIC(5,2)",
                        "DEC(9,2)",
                        "DECIMAL(12,4)",
                        "DECIMAL(38,10)",
                        "DECIMAL(45,10)",
                        "DECIMAL(65,30)");
            case "float" -> pick("FLOAT", "DOUBLE", "REAL", "FLOAT(7,2)", "DOUBLE(9,3)", "FLOAT(40)");
            case "bit" -> "BIT" + pick("", "(2)", "(8)", "(33)", "(64)");
            case "year" -> "YEAR" + (mariaDb ? sometimes(2, "(2)") : "");
            case "date" -> pick("DATE", "DATETIME" + digits, "DATETIME" + digits, "TIMESTAMP" + digits);
            case "time" -> "TIME" + digits;
            case "char" ->
                pick("CHAR", "CHAR(4)", "VARCHAR(2)", "VARCHAR(12)", "VARCHAR(100)", "CHARACTER VARYING(300)", "TEXT")
                        + encoding;
            case "text" -> pick("TINYTEXT", "TEXT", "TEXT(100)", "MEDIUMTEXT", "LONGTEXT", "VARCHAR(20)") + encoding;
            case "binary" -> pick("BINARY(3)", "BINARY(6)", "VARBINARY(4)", "VARBINARY(300)", "BLOB", "LONGBLOB");
            case "enum" ->
                pick(
                                "ENUM('a','red')",
                                "ENUM('a','red','12')",
                                "ENUM('red','b','a')",
                                "ENUM('A','it''s')",
                                "ENUM('é','a')",
                                "ENUM('A','a','RED','red')",
                                "ENUM('e','é','a')",
                                "ENUM('a','red','')",
                                "ENUM('2','12','a')",
                                "ENUM('ss','ß','a','red')",
                                "VARCHAR(30)")
                        + encoding;
            case "set" ->
                pick(
                                "SET('red','green')",
                                "SET('a','red','green')",
                                "SET('green','red','b')",
                                "SET('RED','red','green')",
                                "SET('red','green','2')",
                                "TEXT")
                        + encoding;
            case "json" -> mariaDb ? pick("JSON", "UUID", "INET6") : "JSON";
            default -> pick("POINT", "GEOMETRY");
        };
    }

    private static String familyOf(String declared) {
        String type = declared.toLowerCase(Locale.ROOT).split("\\W", 2)[0];
        Map<String, String> families = Map.of(
                "point|geometry",
                "point",
                "(?!point).*int.*",
                "int",
                "dec.*|numeric",
                "decimal",
                "float|double|real",
                "float",
                "date.*|timestamp",
                "date",
                ".*char.*",
                "char",
                ".*text",
                "text",
                ".*binary|.*blob",
                "binary",
                "uuid|inet6",
                "json");
        return families.keySet().stream()
                .filter(type::matches)
                .findFirst()
                .map(families::get)
                .orElse(type);
    }

    /** Returns the column's declaration, without its name. */
    String declaration(String type) {
        String byDefault = oneIn(6) && type.matches("(DATETIME|TIMESTAMP).*")
                ? " DEFAULT CURRENT_TIMESTAMP" + type.replaceAll("[A-Z]", "")
                        + sometimes(2, " ON UPDATE NOW(" + type.replaceAll("\\D", "") + ")")
                : sometimes(
                        2,
                        " DEFAULT "
                                + (oneIn(6) || type.matches(".*(TEXT|BLOB|JSON|POINT|GEOMETRY).*")
                                        ? "(" + value(type) + ")"
                                        : value(type)));
        return type
                + pick("", "", " NULL", " NOT NULL")
                + byDefault
                + sometimes(8, " COMMENT 'NOT NULL, é'")
                + sometimes(25, " INVISIBLE");
    }

    String value(String declared) {
        if (declared.matches("(?i)uuid|inet6")) {
            return declared.equalsIgnoreCase("uuid")
                    ? "'123e4567-e89b-12d3-a456-42661417400" + random.nextInt(4) + "'"
                    : "'::" + random.nextInt(4) + "'";
        }
        return switch (familyOf(declared)) {
            case "int" ->
                pick(
                        "0",
                        "1",
                        "2",
                        "3",
                        "4",
                        "'5'",
                        "-1",
                        "127",
                        "255",
                        "-32768",
                        "16777215",
                        "4294967295",
                        "18446744073709551615",
                        "TRUE");
            case "decimal", "float" ->
                pick(
                        "0",
                        "1",
                        "-0.5",
                        "1.255",
                        ".1",
                        "'2.50'",
                        "999.99",
                        "-0.001",
                        "1e2",
                        "12345678901234567890.0123456789");
            case "bit" -> pick("0", "1", "b'1'", "b'10'", "0x81", "18446744073709551615");
            case "year" -> pick("0", "1901", "'2155'", "1955", "2055", "70", "'0'");
            case "date" ->
                pick(
                        "0",
                        "'0000-00-00'",
                        "'2020-02-29'",
                        "'2020-2-3'",
                        "'1582-10-10'",
                        "'2020-02-30'",
                        "'2020-00-10 01:02:03'",
                        "'2024-03-10 02:30:00'",
                        "'2001-01-01 23:59:59.995'");
            case "time" ->
                pick("0", "'01:02:03'", "'-838:59:59'", "'00:00:00.5'", "'-00:00:00.05'", "'1:2'", "'12:34:56.789012'");
            case "binary" -> pick("''", "'ab'", "x'00'", "0xff00", "x'0a5c27'", "7");
            case "json" ->
                pick(
                        "'{}'",
                        "'[1, 2.5, null]'",
                        "'{\"a\": \"some longer text\", \"b\": [true, {\"c\": 1}]}'",
                        "'\"é\"'");
            case "point" -> "POINT(" + random.nextInt(3) + ", 1.5)";
            default -> oneIn(12) ? pick("1", "2") : pick(WORDS);
        };
    }
}
