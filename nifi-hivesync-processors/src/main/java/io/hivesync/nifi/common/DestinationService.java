package io.hivesync.nifi.common;

import io.hivesync.leftover.MadeTables;
import io.hivesync.store.Destination;
import org.apache.nifi.controller.ControllerService;

/** Gives a flow's processors another table format than Hive ACID. Users' flows store its name, so it must not move. */
public interface DestinationService extends ControllerService {
    /** Returns the tables of one flow. It connects to nothing yet. */
    FlowTables open(String flow, String housekeeping);

    /**
     * NiFi wraps each interface that a service returns in a proxy, and would do so for all that came from it. A record stays as it is.
     *
     * @param address names the catalog in provenance events
     */
    record FlowTables(Destination destination, MadeTables made, String address) {}
}
