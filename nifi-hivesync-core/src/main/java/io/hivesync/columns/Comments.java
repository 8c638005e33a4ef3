package io.hivesync.columns;

/** Fits comments to what the metastore can hold. A character that it cannot hold is written as in Java source. */
public record Comments(Repertoire ofColumns, Repertoire ofTables) {
    public static final Comments EXACT = new Comments(Repertoire.UNICODE, Repertoire.UNICODE);

    // The metastore keeps no more.
    private static final int LONGEST_OF_COLUMN = 255;
    private static final String ESCAPE = "\\u";

    public String ofColumn(String text) {
        return ofColumns.escape(text, ESCAPE, LONGEST_OF_COLUMN);
    }

    public String ofTable(String text) {
        return ofTables.escape(text, ESCAPE, Integer.MAX_VALUE);
    }
}
