package io.hivesync.model;

import java.util.List;
import java.util.Locale;

/** What a change does to its row. Copied rows are inserts. */
public enum Operation {
    INSERT,
    UPDATE,
    DELETE;

    private static final List<Operation> ALL = List.of(values());

    private final String label = name().toLowerCase(Locale.ROOT);

    public static Operation ofLabel(String label) {
        for (Operation operation : ALL) {
            if (operation.label.equals(label)) {
                return operation;
            }
        }
        throw new IllegalArgumentException("an operation must be insert, update or delete");
    }

    public String label() {
        return label;
    }
}
