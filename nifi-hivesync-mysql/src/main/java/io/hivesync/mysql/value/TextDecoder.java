package io.hivesync.mysql.value;

/** Turns the bytes of one of the server's character sets into text. */
@FunctionalInterface
public interface TextDecoder {
    String decode(byte[] bytes, int offset, int length);
}
