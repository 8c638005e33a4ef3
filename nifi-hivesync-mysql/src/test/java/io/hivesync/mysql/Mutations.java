package io.hivesync.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;

/** Feeds a decoder damaged copies of a good input. It may throw, but not hang or allocate out of proportion. */
public final class Mutations {
    private static final int TRIALS = System.getProperty("hivesync.long") == null ? 2_000 : 100_000;
    private static final long MOST_BYTES = 4 << 20;
    private static final int[] EDGES = {0, 1, 2, 0x7f, 0x80, 0xfc, 0xfd, 0xfe, 0xff};
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Mutations() {}

    public interface Decoder {
        void decode(byte[] input) throws Exception;
    }

    public static void assertSurvives(byte[] good, Decoder decoder) {
        assertTimeoutPreemptively(Duration.ofMinutes(2), () -> {
            decoder.decode(good.clone());
            Random random = new Random(Arrays.hashCode(good));
            for (int trial = 0; trial < TRIALS; trial++) {
                byte[] input = mutate(good, random);
                assertThat(bytesAllocated(decoder, input.clone()))
                        .as(() -> HexFormat.of().formatHex(input))
                        .isLessThan(MOST_BYTES);
            }
        });
    }

    private static long bytesAllocated(Decoder decoder, byte[] input) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        try {
            decoder.decode(input);
        } catch (Exception refused) {
            // The right answer to damage. An Error, of the heap or the stack, fails the test.
        }
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    private static byte[] mutate(byte[] good, Random random) {
        byte[] bytes = good.clone();
        for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
            int at = random.nextInt(bytes.length);
            int run = Math.min(1 + random.nextInt(8), bytes.length - at);
            switch (random.nextInt(6)) {
                case 0 -> bytes[at] = (byte) random.nextInt();
                case 1 -> bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
                case 2 -> bytes[at] = (byte) EDGES[random.nextInt(EDGES.length)];
                case 3 -> Arrays.fill(bytes, at, at + run, (byte) EDGES[random.nextInt(EDGES.length)]);
                case 4 -> System.arraycopy(bytes, random.nextInt(bytes.length - run + 1), bytes, at, run);
                default -> bytes = Arrays.copyOf(bytes, at + 1);
            }
        }
        return bytes;
    }
}
