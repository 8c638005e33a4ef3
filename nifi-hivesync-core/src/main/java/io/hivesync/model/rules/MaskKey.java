package io.hivesync.model.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The secret of a flow's masks. It stays in NiFi's memory. Any thread may use it. */
public final class MaskKey {
    /** A shorter key could be guessed from one known value and its hash. */
    public static final int SHORTEST = 16;

    public static final MaskKey NONE = new MaskKey(null);

    private static final String CIPHER = "AES/GCM/NoPadding";
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final int PRINT_DIGITS = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final @Nullable HashFunction ofValues;
    private final @Nullable HashFunction ofPurposes;

    private MaskKey(byte @Nullable [] secret) {
        this.ofValues = secret == null ? null : Hashing.hmacSha256(secret);
        // With the key of the values, a row that holds a purpose's name would show what is derived for that purpose.
        this.ofPurposes = secret == null ? null : Hashing.hmacSha512(secret);
    }

    /** Takes the key as it was typed. White space around it does not count. */
    public static MaskKey of(String typed) {
        String secret = typed.strip();
        if (!secret.isEmpty() && secret.length() < SHORTEST) {
            throw new IllegalArgumentException("it has fewer than " + SHORTEST
                    + " characters, and so could be guessed. Make one with: openssl rand -hex 32");
        }
        return secret.isEmpty() ? NONE : new MaskKey(secret.getBytes(UTF_8));
    }

    public boolean isSet() {
        return ofValues != null;
    }

    /** Returns the HMAC-SHA256 in lower-case hex. */
    public String hash(byte[] value) {
        return requireNonNull(ofValues).hashBytes(value).toString();
    }

    /** Returns a text by which a later run tells whether it has the same key, or the empty string if none is set. */
    public String fingerprint() {
        return isSet() ? derived("fingerprint").toString().substring(0, PRINT_DIGITS) : "";
    }

    private HashCode derived(String purpose) {
        return requireNonNull(ofPurposes).hashString(purpose, UTF_8);
    }

    /** Encrypts a text that must be stored and that may hold a masked column's value. */
    public String seal(String text) {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        return Base64.getEncoder()
                .encodeToString(Bytes.concat(nonce, crypt(Cipher.ENCRYPT_MODE, nonce, text.getBytes(UTF_8))));
    }

    /** Throws an {@link IllegalArgumentException} if the text was not sealed with this key. */
    public String open(String sealed) {
        byte[] bytes = Base64.getDecoder().decode(sealed);
        return new String(
                crypt(
                        Cipher.DECRYPT_MODE,
                        Arrays.copyOf(bytes, NONCE_BYTES),
                        Arrays.copyOfRange(bytes, NONCE_BYTES, bytes.length)),
                UTF_8);
    }

    private byte[] crypt(int mode, byte[] nonce, byte[] input) {
        try {
            Cipher cipher = Cipher.getInstance(CIPHER);
            cipher.init(
                    mode,
                    new SecretKeySpec(derived("seal").asBytes(), 0, 32, "AES"),
                    new GCMParameterSpec(TAG_BITS, nonce));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("it was not encrypted with this Mask Key", e);
        }
    }
}
