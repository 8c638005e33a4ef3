package io.hivesync.sandbox.download;

import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.host.Programs;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Unpacks packages of the system's distribution, and the libraries it lacks for them, without installing any. */
public final class DebianPackages {
    private static final Pattern NEEDED = Pattern.compile("^'\\S+' ([^_ ]+)_\\S+ \\d+", Pattern.MULTILINE);

    private DebianPackages() {}

    public static boolean areAvailable() {
        return Programs.find("apt-get").isPresent() && Programs.find("dpkg").isPresent();
    }

    /** Returns the folder that stands for the packages' root. */
    public static Path unpack(String name, List<String> packages) throws IOException {
        return Cache.entry(name, packages + Files.readString(Path.of("/etc/os-release")), root -> {
            Path work = Files.createTempDirectory("hivesync-apt");
            try {
                download(packages, work);
                for (Path archive : Folders.list(work, "*.deb")) {
                    Programs.run(new ProcessBuilder("dpkg", "-x", archive.toString(), root.toString()));
                }
            } finally {
                Folders.delete(work);
            }
        });
    }

    /** The value of LD_LIBRARY_PATH for programs under an unpacked root. */
    public static String libraryPath(Path root) throws IOException {
        List<Path> folders = new ArrayList<>(Folders.list(root.resolve("usr/lib"), "*-linux-*"));
        folders.addAll(Folders.list(root.resolve("lib"), "*-linux-*"));
        folders.add(root.resolve("usr/lib"));
        return folders.stream().map(Path::toString).collect(Collectors.joining(":"));
    }

    private static void download(List<String> packages, Path work) throws IOException {
        Terminal.say("Downloading " + String.join(", ", packages) + " with apt-get, to unpack and not to install");
        Files.createDirectories(work.resolve("lists/partial"));
        Files.createDirectories(work.resolve("cache/archives/partial"));
        // The system's hooks maintain the system's lists, which are left alone.
        Files.writeString(work.resolve("apt.conf"), """
                Dir::State::Lists "%1$s/lists";
                Dir::Cache "%1$s/cache";
                Debug::NoLocking "true";
                APT::Sandbox::User "%2$s";
                #clear APT::Update::Pre-Invoke;
                #clear APT::Update::Post-Invoke;
                #clear APT::Update::Post-Invoke-Success;
                """.formatted(work, System.getProperty("user.name")));
        Programs.run(apt(work, List.of("update"), List.of()), DebianPackages::showSize);
        Set<String> wanted = new TreeSet<>(packages);
        String missing =
                Programs.run(apt(work, List.of("install", "--print-uris", "-qq", "--no-install-recommends"), packages));
        NEEDED.matcher(missing).results().forEach(match -> wanted.add(match.group(1)));
        Programs.run(apt(work, List.of("download"), wanted), DebianPackages::showSize);
    }

    private static ProcessBuilder apt(Path work, List<String> action, Collection<String> packages) {
        List<String> command = new ArrayList<>(List.of("apt-get", "-c", "apt.conf"));
        command.addAll(action);
        command.addAll(packages);
        ProcessBuilder apt = new ProcessBuilder(command).directory(work.toFile());
        apt.environment().put("LC_ALL", "C");
        return apt;
    }

    private static void showSize(String line) {
        if (line.startsWith("Fetched")) {
            Terminal.say("  " + line);
        }
    }
}
