package io.hivesync.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** The stack's servers ask for no password, so none of them may be reachable from another machine. */
public final class Loopback {
    private Loopback() {}

    /** Binds the port on a second loopback address, which fails if the server listens on every interface. */
    public static void assertListensOnlyThere(int port) throws IOException {
        try (ServerSocket beside = new ServerSocket(port, 1, InetAddress.getByName("127.0.0.2"))) {
            assertThat(beside.isBound()).isTrue();
        }
    }
}
