package io.hivesync.mysql.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;

/** Reads DECIMAL as plain text, with all the digits of its scale. */
record DecimalCodec(int precision, int scale) implements ValueCodec {
    private static final int WORD_DIGITS = 9;

    @Override
    public boolean matches(Field field) {
        return field.equals(new Field(FieldType.DECIMAL, precision, scale));
    }

    @Override
    public Object fromBinlog(ByteBuffer row, int length, Field field) {
        return text(Bytes.take(row, length), precision, scale);
    }

    /** Reads the packed form, in which the first bit is set for positive numbers and negative ones are inverted. */
    static String text(byte[] packed, int precision, int scale) {
        boolean negative = packed[0] >= 0;
        packed[0] ^= (byte) 0x80;
        boolean zero = true;
        for (int i = 0; i < packed.length; i++) {
            packed[i] = (byte) (negative ? ~packed[i] : packed[i]);
            zero &= packed[i] == 0;
        }
        ByteBuffer words = ByteBuffer.wrap(packed);
        StringBuilder text = new StringBuilder(precision + 3).append('0');
        for (int left = precision - scale; left > 0; left -= (left - 1) % WORD_DIGITS + 1) {
            appendWord(text, words, (left - 1) % WORD_DIGITS + 1);
        }
        int zeros = 0;
        while (zeros < text.length() - 1 && text.charAt(zeros) == '0') {
            zeros++;
        }
        text.replace(0, zeros, negative && !zero ? "-" : "").append(scale > 0 ? "." : "");
        for (int left = scale; left > 0; left -= WORD_DIGITS) {
            appendWord(text, words, Math.min(left, WORD_DIGITS));
        }
        return text.toString();
    }

    private static void appendWord(StringBuilder text, ByteBuffer words, int digits) {
        Digits.append(text, Bytes.bigEndian(words, Field.bytesOfDigits(digits)), digits);
    }

    @Override
    public Object fromSelect(byte[] selected) {
        return literal(selected);
    }

    @Override
    public String literal(byte[] selected) {
        return new BigDecimal(new String(selected, US_ASCII)).toPlainString();
    }
}
