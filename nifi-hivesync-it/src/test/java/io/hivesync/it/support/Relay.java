package io.hivesync.it.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hivesync.sandbox.host.Poll;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Passes bytes to and from a port on loopback, until a test cuts its connections or has them hang. */
public final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final List<Link> links = new CopyOnWriteArrayList<>();
    private final AtomicInteger requestsLeft = new AtomicInteger(Integer.MAX_VALUE);
    private final AtomicLong reads = new AtomicLong();
    private final AtomicInteger held = new AtomicInteger();
    private final AtomicReference<Pattern> doomedCall = new AtomicReference<>();
    private final AtomicInteger answersLost = new AtomicInteger();
    private volatile boolean hanging;

    private interface Work {
        void run() throws IOException;
    }

    public Relay(int target) throws IOException {
        inBackground(() -> {
            while (!listener.isClosed()) {
                Link link = new Link(listener.accept());
                links.add(link);
                inBackground(() -> link.serve(target));
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Passes so many more requests and then none, as if the client had been killed. */
    public void dieAfter(int requests) {
        requestsLeft.set(requests);
    }

    /**
     * Lets the next request that has a match reach the server, and cuts its connection when the answer comes. It returns whether
     * that has happened within the time.
     */
    public boolean loseAnswerTo(Pattern call, Duration patience) throws IOException {
        int before = answersLost.get();
        doomedCall.set(call);
        boolean lost = Poll.within(patience, () -> answersLost.get() > before);
        doomedCall.set(null);
        return lost;
    }

    public void cut() throws IOException {
        for (Link link : links) {
            link.close();
        }
    }

    /** Holds back all bytes, also those of new connections, as a frozen server would. */
    public void hang() {
        hanging = true;
    }

    public void resume() {
        hanging = false;
    }

    /** Has the present connections hang for good, with neither end told. New ones work. */
    public void abandon() {
        links.forEach(link -> link.abandoned = true);
    }

    /** Has only the oldest connection hang for good. */
    public void abandonOldest() {
        links.get(0).abandoned = true;
    }

    /** Whether anything is being held back. */
    public boolean isHolding() {
        return held.get() > 0;
    }

    /** Returns whether bytes came within the time. */
    public boolean awaitTraffic(Duration patience) throws IOException {
        long before = reads.get();
        return Poll.within(patience, () -> reads.get() > before);
    }

    private final class Link {
        private final Socket client;
        private final Socket server = new Socket();
        private final AtomicBoolean answered = new AtomicBoolean(true);
        private volatile boolean abandoned;
        private volatile boolean losesAnswer;

        Link(Socket client) {
            this.client = client;
        }

        void serve(int target) throws IOException {
            try {
                server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), target));
            } catch (IOException down) {
                close();
                return;
            }
            inBackground(() -> pass(server, client, answer -> {
                answered.set(true);
                answersLost.addAndGet(losesAnswer ? 1 : 0);
                return !losesAnswer;
            }));
            pass(client, server, request -> {
                Pattern call = doomedCall.get();
                if (call != null
                        && call.matcher(ISO_8859_1.decode(request)).find()
                        && doomedCall.compareAndSet(call, null)) {
                    losesAnswer = true;
                }
                return !answered.getAndSet(false) || requestsLeft.decrementAndGet() >= 0;
            });
        }

        private void pass(Socket from, Socket to, Predicate<ByteBuffer> passes) throws IOException {
            try {
                to.setTcpNoDelay(true);
                InputStream in = from.getInputStream();
                byte[] buffer = new byte[1 << 16];
                for (int length = in.read(buffer);
                        length > 0 && passes.test(ByteBuffer.wrap(buffer, 0, length));
                        length = in.read(buffer)) {
                    reads.incrementAndGet();
                    awaitPassage();
                    to.getOutputStream().write(buffer, 0, length);
                }
            } finally {
                awaitPassage();
                close();
            }
        }

        private void awaitPassage() throws IOException {
            if (hanging || abandoned) {
                held.incrementAndGet();
                Poll.within(Duration.ofDays(1), () -> client.isClosed() || !(hanging || abandoned));
                held.decrementAndGet();
            }
        }

        void close() throws IOException {
            links.remove(this);
            try (client;
                    server) {
                // Both ends see it.
            }
        }
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException e) {
                // It was cut or closed.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }
}
