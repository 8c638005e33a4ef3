package io.hivesync.it.support;

import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.download.CondaPackages;
import io.hivesync.sandbox.hive.HiveLine;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.mysql.Source;
import io.hivesync.sandbox.mysql.SourceServer;
import io.hivesync.sandbox.nifi.NifiLine;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests a running {@link Stack}, with no flow, as a parameter of a constructor or method. All test classes share
 * it, so each must use databases and groups of its own, and leave the servers running. A {@link HiveServer}
 * parameter starts only Hive, and a {@link SourceServer} only the source.
 *
 * <p>With -Dhivesync.attach it is the stack of ./hivesync, which stays up. Otherwise it is a new one under target/,
 * chosen by -Dhivesync.source, -Dhivesync.nifi and -Dhivesync.hive, which ends with this JVM and leaves its logs
 * behind.
 */
public final class LocalStack implements ParameterResolver, ExecutionCondition {
    /** Set by the build's second run of the tests tagged "source", which is on MySQL. */
    private static final boolean SECOND_RUN = Boolean.getBoolean("hivesync.secondRun");

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        boolean required = !SECOND_RUN || "true".equals(System.getenv("CI"));
        if (required || CondaPackages.tool().isPresent()) {
            return ConditionEvaluationResult.enabled("The source is required or can be obtained");
        }
        String reason = "MySQL needs micromamba, mamba or conda on PATH";
        System.err.println("Skipping " + context.getDisplayName() + ": " + reason);
        return ConditionEvaluationResult.disabled(reason);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == Stack.class || type == HiveServer.class || type == SourceServer.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Stack stack = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Shared.class, type -> Shared.create(), Shared.class)
                .stack();
        try {
            // Also brings back a server that a failed test left down.
            if (parameter.getParameter().getType() == HiveServer.class) {
                stack.hive().start();
                return stack.hive();
            }
            if (parameter.getParameter().getType() == SourceServer.class) {
                stack.choose(stack.mysql().source());
                stack.mysql().start();
                return stack.mysql();
            }
            stack.up();
        } catch (IOException e) {
            throw new ParameterResolutionException("Cannot start the stack", e);
        }
        return stack;
    }

    private record Shared(Stack stack, Lifetime lifetime) implements AutoCloseable {
        static Shared create() {
            if (System.getProperty("hivesync.attach") != null) {
                return new Shared(Stack.ofCommandLine(), Lifetime.UNTIL_STOPPED);
            }
            // Named like the command line's folder, whose dot matters to Hive.
            String folder = "nifi-hivesync-it/target/.hivesync" + (SECOND_RUN ? "-mysql" : "");
            Stack stack = new Stack(Stack.checkout().resolve(folder), Lifetime.THIS_JVM);
            try {
                stack.purge();
                stack.choose(Source.named(System.getProperty(
                        "hivesync.source", stack.mysql().source().toString())));
                stack.choose(NifiLine.named(System.getProperty(
                        "hivesync.nifi", NifiLine.newestPossible().toString())));
                stack.choose(HiveLine.named(System.getProperty("hivesync.hive", HiveLine.FOUR.toString())));
                stack.chooseUnusualJvms();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return new Shared(stack, Lifetime.THIS_JVM);
        }

        @Override
        public void close() throws IOException {
            if (lifetime == Lifetime.THIS_JVM) {
                stack.down();
            }
        }
    }
}
