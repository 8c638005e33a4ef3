package io.hivesync.sandbox.cli;

import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.flow.Flow;
import io.hivesync.sandbox.flow.RulesFile;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveLine;
import io.hivesync.sandbox.hive.Site;
import io.hivesync.sandbox.host.StackException;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.sandbox.mysql.SourceKind;
import io.hivesync.sandbox.nifi.NifiLine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "up", description = "Starts what is not running, imports the flow and starts it.")
final class UpCommand implements Callable<Integer> {
    @Option(names = "--no-flow", description = "Starts only the servers. A later up adds the flow.")
    boolean noFlow;

    @Option(names = "--source", paramLabel = "mariadb|mysql-8.0|mysql-8.4|mysql-9", description = "Default: mariadb.")
    @Nullable
    String source;

    @Option(names = "--nifi", paramLabel = "2|1", description = "Default: 2, or 1 where there is no JDK 21 or later.")
    @Nullable
    String nifi;

    @Option(
            names = "--flow",
            paramLabel = "mirror|classic|change-log",
            description = "Default: the stack's flow, else mirror.")
    @Nullable
    String flow;

    @Option(names = "--hive", paramLabel = "4|3|2", description = "Hive's major version. Default: 4.")
    @Nullable
    String hive;

    @Option(
            names = "--site",
            paramLabel = "plain|strict",
            description = "strict is Hive as companies set it up. Default: plain.")
    @Nullable
    String site;

    @Option(
            names = "--write-path",
            paramLabel = "direct|sql",
            description =
                    "How the rows of a mirror or a change log reach Hive. Default: the stack's path, else direct.")
    @Nullable
    String writePath;

    @Option(
            names = "--target",
            paramLabel = "hive|iceberg|hudi",
            description = "The format of the mirror's tables. Default: the stack's format, else hive.")
    @Nullable
    String target;

    @Option(
            names = "--rules",
            paramLabel = "FILE",
            description = "Sets Table Rules, also on a running flow. Default: the flow's rules.")
    @Nullable
    Path rules;

    @Override
    public Integer call() throws IOException {
        Stack stack = Stack.ofCommandLine();
        Flow chosen = flow == null ? stack.flow() : Flow.named(flow);
        if (rules != null && noFlow) {
            throw new StackException("Table Rules belong to a flow. Leave out --no-flow or --rules.");
        }
        Optional<String> tableRules = rules == null
                ? Optional.empty()
                : Optional.of(RulesFile.read(rules).valueFor(chosen));
        TableFormat format = target == null ? stack.target() : TableFormat.named(target);
        if (writePath != null && format != TableFormat.HIVE) {
            throw new StackException("Only Hive has two write paths. Leave out --write-path.");
        }
        chosen.requireFit(stack, format);
        stack.choose(format);
        if (source != null) {
            stack.choose(SourceKind.named(source));
        }
        if (nifi != null) {
            stack.choose(NifiLine.named(nifi));
        }
        if (hive != null) {
            stack.choose(HiveLine.named(hive));
        }
        if (site != null) {
            stack.choose(Site.named(site));
        }
        if (writePath != null) {
            stack.remember(WritePath.named(writePath));
        }
        stack.up();
        if (!noFlow) {
            chosen.ensureRunning(stack, tableRules);
        }
        StatusCommand.printServers(stack);
        return 0;
    }
}
