package io.hivesync.mysql.capture.state;

import io.hivesync.model.TableName;
import java.util.ArrayList;
import java.util.List;

/**
 * One entry of the property Copy Again.
 *
 * @param text the name and any comment after it. A changed comment makes a new entry, which acts again.
 */
public record CopyAgainEntry(String name, String text) {
    /**
     * Reads names such as {@code shop.orders}, between commas, semicolons or line ends. A # after a space begins a
     * comment.
     */
    public static List<CopyAgainEntry> parseList(String list) {
        List<CopyAgainEntry> entries = new ArrayList<>();
        for (String line : list.replace("\uFEFF", "").lines().toList()) {
            String[] parts = line.split("(^|\\s)#", 2);
            String comment = parts.length > 1 ? " # " + parts[1].strip() : "";
            for (String item : parts[0].split("[,;]", -1)) {
                String name = item.replaceAll("[`\"']", "").strip().replaceAll("\\s*\\.\\s*", ".");
                if (!name.isEmpty()) {
                    entries.add(new CopyAgainEntry(name, name + comment));
                }
            }
        }
        return entries;
    }

    /** Finds the one table that the entry means. The database may be left out, and letter case only breaks a tie. */
    public TableName among(List<TableName> captured) {
        List<TableName> meant = captured.stream()
                .filter(table ->
                        table.toString().equalsIgnoreCase(name) || table.table().equalsIgnoreCase(name))
                .toList();
        List<TableName> exact =
                meant.stream().filter(table -> table.toString().equals(name)).toList();
        if (meant.size() == 1 || exact.size() == 1) {
            return (meant.size() == 1 ? meant : exact).get(0);
        }
        throw new IllegalArgumentException("Copy Again names " + name + ", which "
                + (meant.isEmpty() ? "is no captured table" : "may be " + meant.get(0) + " or " + meant.get(1))
                + ". Write it as database.table, by the source's names.");
    }
}
