package io.hivesync.store;

import io.hivesync.testing.DestinationContract;
import io.hivesync.testing.MemoryDestination;
import io.hivesync.testing.MemoryStore;

class MemoryDestinationTest extends DestinationContract {
    private MemoryStore store;

    @Override
    protected Destination newWriter() {
        return new MemoryDestination(store);
    }

    @Override
    protected String newDatabase() {
        store = new MemoryStore();
        store.isDirect = () -> true;
        return "db";
    }

    @Override
    protected int seeds() {
        return Integer.getInteger("hivesync.seeds", 200);
    }

    @Override
    protected boolean commitsTogether() {
        return true;
    }
}
