package io.hivesync.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EventBufferTest {
    /** Events of up to 3 MB, so that savepoints fall in memory, in the file, and on the border between them. */
    @Test
    void replaysWhatWasAddedAndNotRolledBack() throws Exception {
        Random random = new Random(5);
        for (int trial = 0; trial < 25; trial++) {
            try (EventBuffer buffer = new EventBuffer()) {
                List<Integer> expected = new ArrayList<>();
                Deque<EventBuffer.Savepoint> savepoints = new ArrayDeque<>();
                for (int step = 0; step < 25; step++) {
                    int choice = random.nextInt(6);
                    if (choice == 0) {
                        savepoints.push(buffer.savepoint());
                    } else if (choice == 1 && !savepoints.isEmpty()) {
                        expected.subList((int) savepoints.peek().count(), expected.size())
                                .clear();
                        buffer.rollBackTo(savepoints.pop());
                    } else {
                        int length = Event.HEADER_LENGTH + random.nextInt(3 << 20);
                        buffer.add(new Event(new byte[length + 1], 1, length + 1));
                        expected.add(length);
                    }
                }
                List<Integer> replayed = new ArrayList<>();
                buffer.replay(event -> replayed.add(event.length()));
                assertThat(replayed).isEqualTo(expected);
            }
        }
    }
}
