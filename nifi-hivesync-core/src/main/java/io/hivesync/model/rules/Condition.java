package io.hivesync.model.rules;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** The condition of a {@code where}, by the lower-case names of its columns. Its text is the same for equal conditions. */
public sealed interface Condition {
    Condition ALWAYS = new Junction(Connective.AND, List.of());

    Stream<String> columns();

    /** A value as it was typed. The type of its column decides what it means. */
    record Value(String text, boolean quoted) {
        @Override
        public String toString() {
            return quoted ? "'" + text.replace("'", "''") + "'" : text;
        }
    }

    /** How a column's value must stand to a given one. */
    enum Operator {
        EQUAL("="),
        BELOW("<"),
        ABOVE(">"),
        AT_MOST("<="),
        AT_LEAST(">=");

        private final String sign;

        Operator(String sign) {
            this.sign = sign;
        }

        /** Takes the result of a comparator. */
        public boolean holds(int order) {
            return switch (this) {
                case EQUAL -> order == 0;
                case BELOW -> order < 0;
                case ABOVE -> order > 0;
                case AT_MOST -> order <= 0;
                case AT_LEAST -> order >= 0;
            };
        }

        /** Returns the operator that says the same with its sides swapped. */
        public Operator mirrored() {
            return switch (this) {
                case EQUAL -> EQUAL;
                case BELOW -> ABOVE;
                case ABOVE -> BELOW;
                case AT_MOST -> AT_LEAST;
                case AT_LEAST -> AT_MOST;
            };
        }

        public String sign() {
            return sign;
        }
    }

    /** Has several values only for IN, whose operator is {@link Operator#EQUAL}. */
    record Comparison(String column, Operator operator, List<Value> values) implements Condition {
        @Override
        public Stream<String> columns() {
            return Stream.of(column);
        }

        @Override
        public String toString() {
            return column
                    + (values.size() == 1
                            ? " " + operator.sign() + " " + values.get(0)
                            : " IN " + joined(values, ", "));
        }
    }

    record IsNull(String column) implements Condition {
        @Override
        public Stream<String> columns() {
            return Stream.of(column);
        }

        @Override
        public String toString() {
            return column + " IS NULL";
        }
    }

    record Not(Condition part) implements Condition {
        @Override
        public Stream<String> columns() {
            return part.columns();
        }

        @Override
        public String toString() {
            return "NOT " + part;
        }
    }

    enum Connective {
        AND,
        OR
    }

    record Junction(Connective connective, List<Condition> parts) implements Condition {
        @Override
        public Stream<String> columns() {
            return parts.stream().flatMap(Condition::columns);
        }

        @Override
        public String toString() {
            return joined(parts, " " + connective + " ");
        }
    }

    private static String joined(List<?> parts, String between) {
        return parts.stream().map(Object::toString).collect(joining(between, "(", ")"));
    }
}
