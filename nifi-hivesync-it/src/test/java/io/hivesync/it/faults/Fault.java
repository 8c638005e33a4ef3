package io.hivesync.it.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** What can go wrong, and how often it does in 200 faults. The slow ones are rare. */
enum Fault {
    KILL_NIFI(7),
    KILL_MYSQL(10),
    KILL_HIVE(5),
    CUT_MYSQL(22),
    CUT_HIVESERVER(20),
    CUT_METASTORE(14),
    LOSE_ANSWER_TO_COMMIT(8),
    HANG_MYSQL(12),
    HANG_HIVESERVER(14),
    HANG_METASTORE(14),
    ABANDON_MYSQL(4),
    ABANDON_METASTORE(4),
    STOP_WHILE_ALL_HANG(4),
    REFUSE_WRITES(16),
    SHUFFLE(24),
    REPEAT(22);

    private final int share;

    Fault(int share) {
        this.share = share;
    }

    /** Draws faults from shuffled decks, each of which holds every fault as often as its share says. */
    static List<Fault> draw(int count, Random random) {
        List<Fault> drawn = new ArrayList<>();
        while (drawn.size() < count) {
            List<Fault> deck = new ArrayList<>();
            Stream.of(values()).forEach(fault -> deck.addAll(Collections.nCopies(fault.share, fault)));
            Collections.shuffle(deck, random);
            drawn.addAll(deck);
        }
        return drawn.subList(0, count);
    }

    /** Returns one fault of each kind in random order, without the kinds that only a timeout ends. */
    static List<Fault> few(Random random) {
        List<Fault> few = new ArrayList<>(EnumSet.complementOf(EnumSet.of(ABANDON_MYSQL, ABANDON_METASTORE)));
        Collections.shuffle(few, random);
        return few;
    }
}
