package io.hivesync.hadoop.kerberos;

import io.hivesync.util.AbandonableCalls;
import io.hivesync.util.Check;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import org.jspecify.annotations.Nullable;

/**
 * Logs in on first use, and again when four fifths of the ticket's lifetime have passed. Renewal runs in the background, so a KDC
 * that is down delays nobody until the ticket expires.
 */
public final class KerberosLogin implements Identity {
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(20);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    // A ticket must outlast the handshake that starts with it.
    private static final Duration MARGIN = Duration.ofSeconds(1);

    private record Ticket(HadoopUser user, Instant renewal, Instant end, Duration pause) {}

    private final Supplier<Subject> login;
    private final Consumer<String> warnings;
    private volatile @Nullable Ticket current;
    private @Nullable Future<Ticket> attempt;
    private Instant attempted = Instant.MIN;

    // The KDC dates its tickets by the real time of day.
    private final Clock clock = Clock.SYSTEM;

    /** @param login asks the KDC for a new ticket at each call */
    public KerberosLogin(Supplier<Subject> login, Consumer<String> warnings) {
        this.login = login;
        this.warnings = warnings;
    }

    @Override
    public <T, E extends Exception> T run(Action<T, E> action) throws E, KerberosException {
        return validTicket().user().run(action);
    }

    @Override
    public void keepValid() throws KerberosException {
        validTicket();
    }

    @Override
    public String shortName() throws KerberosException {
        return validTicket().user().shortName();
    }

    @Override
    public String explainRefusalBy(String serverPrincipal) {
        try {
            return run(() -> KerberosFailure.ofHandshake(serverPrincipal));
        } catch (KerberosException e) {
            return String.valueOf(e.getMessage());
        }
    }

    /** Tries the login for a component's Verify button. */
    public Check verify() {
        String step = "Log in to Kerberos";
        try {
            Ticket valid = validTicket();
            return Check.passed(step, "Logged in as " + valid.user() + ", with a ticket until " + valid.end() + ".");
        } catch (KerberosException e) {
            return Check.failed(step, String.valueOf(e.getMessage()));
        }
    }

    private Ticket validTicket() throws KerberosException {
        Ticket known = current;
        Instant now = clock.now();
        if (known == null || now.plus(MARGIN).isAfter(known.end())) {
            return await(attempt(Duration.ZERO));
        }
        if (now.isAfter(known.renewal())) {
            var unused = attempt(known.pause());
        }
        return known;
    }

    private synchronized Future<Ticket> attempt(Duration pause) {
        if (attempt == null || (attempt.isDone() && !clock.now().isBefore(attempted.plus(pause)))) {
            attempt = AbandonableCalls.start(this::logIn);
            attempted = clock.now();
        }
        return attempt;
    }

    private static Ticket await(Future<Ticket> attempt) throws KerberosException {
        try {
            return attempt.get(ANSWER_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw new KerberosException(KerberosFailure.ofLogin(e));
        } catch (TimeoutException e) {
            throw new KerberosException(KerberosFailure.ofLogin(
                    new TimeoutException("timed out after " + ANSWER_LIMIT.toSeconds() + " s")));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new KerberosException("Interrupted while waiting for the KDC.");
        }
    }

    private Ticket logIn() throws IOException {
        Ticket old = current;
        try {
            KerberosFailure.requireSettings();
            KerberosTicket ticket = login.get().getPrivateCredentials(KerberosTicket.class).stream()
                    .filter(one -> one.getServer().getName().startsWith("krbtgt/"))
                    .findFirst()
                    .orElseThrow();
            HadoopUser user = old == null ? new HadoopUser(ticket.getClient()) : old.user();
            user.replaceTickets(ticket);
            Instant end = ticket.getEndTime().toInstant();
            Duration spare = Duration.between(clock.now(), end).dividedBy(5);
            Ticket next = new Ticket(
                    user, end.minus(spare), end, Collections.min(List.of(spare.dividedBy(5), LONGEST_PAUSE)));
            current = next;
            return next;
        } catch (RuntimeException e) {
            if (old != null && clock.now().isBefore(old.end())) {
                warnings.accept(KerberosFailure.ofLogin(e) + " The present ticket lasts until " + old.end() + ".");
            }
            throw e;
        }
    }
}
