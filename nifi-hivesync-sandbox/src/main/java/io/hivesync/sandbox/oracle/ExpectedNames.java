package io.hivesync.sandbox.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.hivesync.sandbox.hive.Site;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** The names that Hive must give to the source's databases, tables and columns. */
final class ExpectedNames {
    static final String OWN_PREFIX = "_hs_";
    static final String RESCUED = "_hs_rescued";

    private static final Set<String> HIVES_OWN = Set.of(
            "block__offset__inside__file",
            "file__path",
            "grouping__id",
            "input__file__name",
            "partition__hash",
            "partition__spec__id",
            "raw__data__size",
            "row__id",
            "row__is__deleted",
            "row__offset__inside__block",
            "row__position",
            "snapshot__id");

    private ExpectedNames() {}

    static String table(String sourceName) {
        StringBuilder name = new StringBuilder();
        sourceName.toLowerCase(Locale.ROOT).chars().forEach(c -> {
            if (c > 127) {
                name.append("u%04x".formatted(c));
            } else {
                name.append(Character.isLetterOrDigit(c) ? (char) c : '_');
            }
        });
        return name.toString();
    }

    /** The columns of a mirror, or of an ORC log's view. */
    static List<String> columns(List<String> sourceNames, Site site) {
        return repaired(
                plain(sourceNames),
                name -> name.matches("(?! )[\\p{L}\\p{Nd}_$ ]+")
                        && held(name, site).equals(name),
                site);
    }

    /** The columns of a Hudi mirror, which Avro must take. */
    static List<String> hudiColumns(List<String> sourceNames, Site site) {
        Predicate<String> works = name -> name.matches("(?!_hoodie_)[\\p{L}_][\\p{L}\\p{Nd}_]*")
                && held(name, site).equals(name);
        return repaired(plain(sourceNames), works, site).stream()
                .map(name -> name.replaceFirst("^(?=\\p{Nd})", "_"))
                .toList();
    }

    /** The columns of a table that Hive does not compact. */
    static List<String> uncompactedColumns(List<String> sourceNames, Site site) {
        List<String> names = repaired(plain(sourceNames), name -> name.matches(".+") && !name.matches("`(.*`)?"), site);
        return names.stream().allMatch(name -> held(name, site).equals(name)) ? names : columns(sourceNames, site);
    }

    // The strict site's metastore is in MariaDB's latin1.
    private static String held(String name, Site site) {
        CharsetEncoder latin1 = Charset.forName("windows-1252").newEncoder();
        return name.chars()
                .mapToObj(c ->
                        site == Site.PLAIN || latin1.canEncode((char) c) ? Character.toString(c) : "u%04x".formatted(c))
                .collect(joining());
    }

    private static List<String> repaired(List<String> plain, Predicate<String> works, Site site) {
        List<String> taken = new ArrayList<>(HIVES_OWN);
        for (String name : plain) {
            if (works.test(name) && taken.stream().noneMatch(name::equalsIgnoreCase) && !name.matches("(?iu)_hs_.*")) {
                taken.add(name);
            }
        }
        Set<String> kept = Set.copyOf(taken);
        List<String> names = new ArrayList<>();
        for (String name : plain) {
            String repaired = name;
            if (!kept.contains(name)) {
                repaired = name.replaceAll("\\p{InCombiningDiacriticalMarks}", "")
                        .replaceAll("[^\\p{L}\\p{Nd}]+", "_")
                        .replaceAll("^_|_$", "")
                        .replaceFirst("^$", "column");
                repaired = held(repaired, site);
                do {
                    repaired += "_" + digest(name);
                } while (taken.stream().anyMatch(repaired::equalsIgnoreCase));
                taken.add(repaired);
            }
            names.add(repaired);
        }
        return names;
    }

    private static List<String> plain(List<String> sourceNames) {
        List<String> names = new ArrayList<>();
        for (String sourceName : sourceNames) {
            String name = sourceName.toLowerCase(Locale.ROOT).replaceAll("[.:,]", "_");
            if (name.startsWith(OWN_PREFIX)) {
                name = "source" + name;
            }
            while (names.contains(name) || HIVES_OWN.contains(name)) {
                name += "_" + digest(sourceName);
            }
            names.add(name);
        }
        return names;
    }

    private static String digest(String name) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(name.getBytes(UTF_8)), 0, 2);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Both dialects quote alike. */
    static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
