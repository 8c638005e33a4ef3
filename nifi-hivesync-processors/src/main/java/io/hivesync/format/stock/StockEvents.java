package io.hivesync.format.stock;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Strings;
import io.hivesync.format.BatchHeader;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.SourceEvent;
import io.hivesync.model.TableName;
import java.io.IOException;
import java.sql.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes events with the JSON and the attributes of NiFi's own CaptureChangeMySQL. */
public final class StockEvents {
    public static final String TYPE = "cdc.event.type";
    public static final String ID = "cdc.sequence.id";
    public static final String SEQUENCE = "hivesync.sequence";

    /** On an update that changes a key, this is the sequence at which the old key is deleted. It is below the event's own. */
    public static final String OLD_KEY_SEQUENCE = "hivesync.sequence.old";

    /** It is {@code true} on a TRUNCATE. That event's sequence is above all earlier changes and below all later ones. */
    static final String TRUNCATE = "hivesync.truncate";

    /** The type of a FlowFile whose events have different types. */
    static final String MIXED = "mixed";

    /** How an event names its position in the binlog. */
    public enum Positions {
        BY_FILE,
        /** An event from a server that has no GTIDs still names its file. */
        BY_GTID
    }

    private final Positions positions;

    public StockEvents(Positions positions) {
        this.positions = positions;
    }

    public static String typeOf(SourceEvent event) {
        if (event instanceof SourceEvent.RowChanged row) {
            return row.change().operation().label();
        }
        return event instanceof SourceEvent.Ddl ? "ddl" : event instanceof SourceEvent.Begin ? "begin" : "commit";
    }

    /** The table's name is empty for an event of a whole database. */
    public static TableName tableOf(SourceEvent event) {
        if (event instanceof SourceEvent.RowChanged row) {
            return row.table();
        }
        if (event instanceof SourceEvent.Ddl ddl) {
            return ddl.table();
        }
        return new TableName(
                event instanceof SourceEvent.Begin begin ? begin.database() : ((SourceEvent.Commit) event).database(),
                "");
    }

    /** Returns the attributes that say what an event is and which table it concerns. */
    static Map<String, String> identify(String type, TableName table) {
        Map<String, String> attributes = new HashMap<>(Map.of(TYPE, type, BatchHeader.DATABASE, table.database()));
        if (!table.table().isEmpty()) {
            attributes.put(BatchHeader.TABLE, table.table());
        }
        return attributes;
    }

    public Map<String, String> attributesOf(SourceEvent event, long id) {
        Map<String, String> attributes = identify(typeOf(event), tableOf(event));
        attributes.put(ID, Long.toString(id));
        attributes.put("mime.type", "application/json");
        if (event instanceof SourceEvent.RowChanged row) {
            attributes.put(SEQUENCE, row.change().sequence().toString());
            if (row.readAt() != null) {
                attributes.put(OLD_KEY_SEQUENCE, row.readAt().toString());
            }
        } else if (event instanceof SourceEvent.Ddl ddl && ddl.truncates()) {
            attributes.put(TRUNCATE, "true");
            attributes.put(SEQUENCE, ddl.origin().transaction().toString());
        }
        SourceEvent.Origin origin = event.origin();
        if (positions == Positions.BY_GTID && origin.gtids() != null) {
            attributes.put("binlog.gtidset", origin.gtids());
        } else {
            attributes.put("binlog.filename", origin.file());
            attributes.put("binlog.position", Long.toString(origin.offset()));
        }
        return attributes;
    }

    public void write(SourceEvent event, JsonGenerator json) throws IOException {
        SourceEvent.Origin origin = event.origin();
        json.writeStartObject();
        json.writeStringField("type", typeOf(event));
        json.writeNumberField("timestamp", origin.epochMillis());
        if (positions == Positions.BY_GTID && origin.gtids() != null) {
            json.writeStringField("binlog_gtidset", origin.gtids());
        } else {
            json.writeStringField("binlog_filename", origin.file());
            json.writeNumberField("binlog_position", origin.offset());
        }
        json.writeStringField("database", tableOf(event).database());
        if (event instanceof SourceEvent.Ddl ddl) {
            json.writeStringField("table_name", Strings.emptyToNull(ddl.table().table()));
            json.writeNullField("table_id");
            json.writeStringField("query", ddl.query());
        } else if (event instanceof SourceEvent.RowChanged row) {
            json.writeStringField("table_name", row.table().table());
            json.writeObjectField("table_id", row.tableId());
            writeColumns(row, json);
        }
        json.writeEndObject();
    }

    private static void writeColumns(SourceEvent.RowChanged row, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("columns");
        List<Column> columns = row.definition().columns();
        for (int i = 0; i < columns.size(); i++) {
            json.writeStartObject();
            json.writeNumberField("id", i + 1);
            json.writeStringField("name", columns.get(i).name());
            json.writeNumberField("column_type", jdbcType(columns.get(i).type()));
            if (row.before() != null) {
                json.writeObjectField("last_value", row.before().get(i));
            }
            json.writeObjectField("value", row.change().row().get(i));
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static int jdbcType(ColumnType type) {
        return switch (type) {
            case BOOLEAN -> Types.BIT;
            case TINYINT -> Types.TINYINT;
            case SMALLINT -> Types.SMALLINT;
            case INT -> Types.INTEGER;
            case BIGINT -> Types.BIGINT;
            case FLOAT -> Types.REAL;
            case DOUBLE -> Types.DOUBLE;
            case DECIMAL -> Types.DECIMAL;
            case TEXT -> Types.VARCHAR;
            case BINARY -> Types.VARBINARY;
            case DATE -> Types.DATE;
            case DATETIME, TIMESTAMP -> Types.TIMESTAMP;
        };
    }
}
