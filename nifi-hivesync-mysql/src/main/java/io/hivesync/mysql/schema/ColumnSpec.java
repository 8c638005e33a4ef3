package io.hivesync.mysql.schema;

import static java.util.Objects.requireNonNull;

import io.hivesync.mysql.value.Formula;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as a statement declares it.
 *
 * @param type with an empty character set where it takes the table's. A TEXT(n) or BLOB(n) has that n as its size.
 */
public record ColumnSpec(
        String name,
        SourceType type,
        boolean nullable,
        SourceColumn.Filling filling,
        Literal byDefault,
        String comment,
        @Nullable Formula formula,
        boolean invisible) {
    SourceColumn toColumn(int id, String charset, ServerAnswers server) {
        List<@Nullable String> labels = new ArrayList<>();
        type.labels().forEach(label -> labels.add(server.asStored(requireNonNull(label), charset)));
        SourceType declared = inCharset(type.withLabels(labels), charset);
        return new SourceColumn(id, name, declared, nullable, filling, comment, null, formula, invisible);
    }

    static boolean hasCharset(SourceType type) {
        return type.is("char", "varchar", "enum", "set") || type.name().endsWith("text");
    }

    /** Gives a type a character set. A text type in the binary character set becomes the matching type of bytes. */
    static SourceType inCharset(SourceType type, String charset) {
        String name = type.name();
        boolean binary = !hasCharset(type) || (charset.equals("binary") && !type.is("enum", "set"));
        if (binary) {
            name = name.replace("text", "blob").replace("char", "binary");
        }
        boolean sized = type.is("text", "blob") && type.size() > 0;
        if (sized) {
            name = SourceType.largeName(
                    name, (long) type.size() * (binary ? 1 : CharsetNames.longestCharacter(charset)));
        }
        return new SourceType(
                name, type.unsigned(), sized ? 0 : type.size(), type.scale(), binary ? "" : charset, "", type.labels());
    }
}
