package io.hivesync.sandbox.host;

import java.util.Arrays;

/** Reads an option whose value is a constant of an enum. */
public final class Choices {
    private Choices() {}

    /** Returns the choice that prints as the label. Letter case does not matter, and an underscore counts as a hyphen. */
    public static <T> T named(String what, String label, T[] choices) throws StackException {
        for (T choice : choices) {
            if (choice.toString().equalsIgnoreCase(label.strip().replace('_', '-'))) {
                return choice;
            }
        }
        throw new StackException(
                "There is no " + what + " '" + label + "'. Choose one of " + Arrays.toString(choices) + ".");
    }
}
