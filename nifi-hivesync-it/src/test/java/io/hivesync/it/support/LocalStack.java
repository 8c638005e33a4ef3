package io.hivesync.it.support;

import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.download.CondaPackages;
import io.hivesync.sandbox.hive.HiveLine;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Home;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.SourceKind;
import io.hivesync.sandbox.nifi.NifiLine;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests a running {@link Stack}, with no flow, as a parameter of a constructor or method. A {@link HiveServer} parameter starts
 * only Hive, and a {@link MySqlServer} only the source.
 *
 * <p>The build deals the test classes to several JVMs, called lanes, and each lane has a stack of its own. The classes of a lane run one
 * after another on that stack. So a test may kill a server or change its settings, but it must put them back, and it must use databases
 * and groups of its own.
 *
 * <p>With -Dhivesync.attach the stack is that of ./hivesync, which stays up. Otherwise it is a new one under target/, chosen by
 * -Dhivesync.source, -Dhivesync.nifi and -Dhivesync.hive, which ends with this JVM and leaves its logs behind.
 */
public final class LocalStack implements ParameterResolver, ExecutionCondition {
    /** Whether this is the build's second run, in which the tests tagged "mysql" run on MySQL. */
    static final boolean SECOND_RUN = Boolean.getBoolean("hivesync.secondRun");

    // JUnit's own store would not do, since JUnit closes it after each class when the build has several lanes.
    private static @Nullable Stack shared;

    /** Returns a path under target/ that no other lane uses, for the data of a server that a test starts itself. */
    public static Path folder(String name) {
        String lane = (SECOND_RUN ? "mysql-lane-" : "lane-") + Integer.getInteger(Home.LANE_PROPERTY, 1);
        return Stack.checkout().resolve("nifi-hivesync-it/target").resolve(lane).resolve(name);
    }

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
        return type == Stack.class || type == HiveServer.class || type == MySqlServer.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        try {
            Stack stack = sharedStack();
            // Also brings back a server that a failed test left down.
            if (parameter.getParameter().getType() == HiveServer.class) {
                stack.hive().start();
                return stack.hive();
            }
            if (parameter.getParameter().getType() == MySqlServer.class) {
                stack.choose(stack.mysql().source());
                stack.mysql().start();
                return stack.mysql();
            }
            stack.up();
            return stack;
        } catch (IOException e) {
            throw new ParameterResolutionException("Cannot start the stack", e);
        }
    }

    private static synchronized Stack sharedStack() throws IOException {
        if (shared == null) {
            shared = System.getProperty("hivesync.attach") == null ? newStack() : Stack.ofCommandLine();
        }
        return shared;
    }

    private static Stack newStack() throws IOException {
        // The folder is named like the command line's, whose dot matters to Hive.
        Stack stack = new Stack(folder(".hivesync"), Lifetime.THIS_JVM);
        stack.purge();
        stack.choose(SourceKind.named(
                System.getProperty("hivesync.source", stack.mysql().source().toString())));
        stack.choose(NifiLine.named(
                System.getProperty("hivesync.nifi", NifiLine.newestPossible().toString())));
        stack.choose(HiveLine.named(System.getProperty("hivesync.hive", HiveLine.FOUR.toString())));
        stack.chooseUnusualJvms();
        return stack;
    }
}
