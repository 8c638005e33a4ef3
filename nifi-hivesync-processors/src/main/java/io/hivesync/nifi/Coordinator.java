package io.hivesync.nifi;

import io.hivesync.nifi.common.Coordination;
import org.apache.nifi.controller.ControllerService;

/** The type by which NiFi knows the coordinator's service. Users' flows store its name, so it must not move. */
public interface Coordinator extends Coordination, ControllerService {}
