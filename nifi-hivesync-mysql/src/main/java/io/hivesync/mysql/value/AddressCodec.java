package io.hivesync.mysql.value;

import static java.util.stream.Collectors.joining;

import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import java.util.stream.IntStream;

/** Reads MariaDB's UUID, INET4 and INET6, which the binlog holds as BINARY. */
record AddressCodec(String type) implements ValueCodec {
    private static final int GROUPS = 8;

    @Override
    public boolean matches(Field field) {
        return field.equals(new Field(FieldType.STRING, type.equals("inet4") ? 4 : 16, 0));
    }

    @Override
    public Object fromBinlog(ByteBuffer row, int length, Field field) {
        ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOf(Bytes.take(row, length), field.size()));
        return switch (type) {
            case "uuid" -> new UUID(bytes.getLong(), bytes.getLong()).toString();
            case "inet4" -> inet4(bytes);
            default -> inet6(bytes);
        };
    }

    private static String inet4(ByteBuffer bytes) {
        return Bytes.u8(bytes) + "." + Bytes.u8(bytes) + "." + Bytes.u8(bytes) + "." + Bytes.u8(bytes);
    }

    /** Prints an address as MariaDB does, which leaves out the first longest run of zeros, even a run of one. */
    private static String inet6(ByteBuffer bytes) {
        int[] groups = IntStream.range(0, GROUPS).map(i -> Bytes.u16(bytes)).toArray();
        int gapStart = 0;
        int gapLength = 0;
        int run = 0;
        for (int i = 0; i < GROUPS; i++) {
            run = groups[i] == 0 ? run + 1 : 0;
            if (run > gapLength) {
                gapLength = run;
                gapStart = i + 1 - run;
            }
        }
        if (gapStart == 0 && (gapLength == 6 || (gapLength == 5 && groups[5] == 0xffff))) {
            return (gapLength == 6 ? "::" : "::ffff:") + inet4(bytes.position(12));
        }
        return gapLength == 0
                ? hex(groups, 0, GROUPS)
                : hex(groups, 0, gapStart) + "::" + hex(groups, gapStart + gapLength, GROUPS);
    }

    private static String hex(int[] groups, int from, int to) {
        return Arrays.stream(groups, from, to).mapToObj(Integer::toHexString).collect(joining(":"));
    }
}
