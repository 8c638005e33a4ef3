package io.hivesync.format.rules;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** The keys and values of one rule, as they were typed. A value is null where its key is absent. */
final class YamlEntries {
    private final Node rule;
    private final Map<String, NodeTuple> entries = new HashMap<>();

    YamlEntries(Node rule, List<String> keys) {
        this.rule = rule;
        if (!(rule instanceof MappingNode mapping)) {
            throw refusal(
                    rule, "a rule must be keys and values, with a space after each colon, as in \"- table: orders\".");
        }
        for (NodeTuple entry : mapping.getValue()) {
            Node label = entry.getKeyNode();
            String typed = label instanceof ScalarNode scalar ? scalar.getValue() : "";
            String key = keys.stream()
                    .filter(one -> isSameWord(one, typed))
                    .findFirst()
                    .orElseThrow(() -> refusal(
                            label,
                            "a rule has no key \"" + typed + "\". Its keys are " + String.join(", ", keys) + "."));
            if (entries.put(key, entry) != null) {
                throw refusal(label, key + " stands twice in one rule. Start each rule with \"- \".");
            }
        }
    }

    private static boolean isSameWord(String word, String typed) {
        return word.replace("-", "").equalsIgnoreCase(typed.replaceAll("[-_\\s]", ""));
    }

    int line() {
        return rule.getStartMark().getLine() + 1;
    }

    boolean has(String key) {
        return entries.containsKey(key);
    }

    boolean isList(String key) {
        NodeTuple entry = entries.get(key);
        return entry != null && entry.getValueNode() instanceof SequenceNode;
    }

    @Nullable
    String text(String key) {
        NodeTuple entry = entries.get(key);
        return entry == null ? null : textOf(key, entry.getValueNode());
    }

    private String textOf(String key, Node value) {
        if (!(value instanceof ScalarNode scalar)) {
            throw refusal(
                    key, "takes plain text here. Put it in single quotes if it starts with a bracket or has a colon.");
        }
        if (scalar.getValue().isBlank()) {
            throw refusal(key, "has no value. Give it one, or take it out.");
        }
        return scalar.getValue().strip();
    }

    /** Reads a YAML list, or a text whose items are separated by commas or semicolons. */
    @Nullable
    List<String> list(String key) {
        NodeTuple entry = entries.get(key);
        if (entry == null) {
            return null;
        }
        return entry.getValueNode() instanceof SequenceNode items
                ? items.getValue().stream().map(item -> textOf(key, item)).toList()
                : Pattern.compile("\\s*[,;\\n][,;\\s]*")
                        .splitAsStream(textOf(key, entry.getValueNode()))
                        .toList();
    }

    /** Reads a YAML mapping of texts, or a list of such. */
    List<Map.Entry<String, String>> pairs(String key, String example) {
        Node value = requireNonNull(entries.get(key)).getValueNode();
        List<Map.Entry<String, String>> pairs = new ArrayList<>();
        for (Node item : value instanceof SequenceNode items ? items.getValue() : List.of(value)) {
            if (!(item instanceof MappingNode mapping)
                    || !mapping.getValue().stream()
                            .allMatch(pair -> pair.getValueNode() instanceof ScalarNode text
                                    && !text.getValue().isBlank())) {
                throw refusal(key, "takes a value for each column, with a space after the colon, as in " + example);
            }
            mapping.getValue()
                    .forEach(pair ->
                            pairs.add(Map.entry(textOf(key, pair.getKeyNode()), textOf(key, pair.getValueNode()))));
        }
        return pairs;
    }

    /** Reads one or more of an enum's names. */
    <T extends Enum<T>> @Nullable Set<T> words(String key, Class<T> type) {
        List<String> typed = list(key);
        if (typed == null) {
            return null;
        }
        Map<String, T> allowed = Maps.uniqueIndex(
                EnumSet.allOf(type),
                word -> word.name().toLowerCase(Locale.ROOT).replace('_', '-'));
        String choice = "must be " + String.join(" or ", allowed.keySet()) + ", or a list of them";
        if (typed.isEmpty()) {
            throw refusal(key, choice + ".");
        }
        return typed.stream()
                .map(text -> allowed.entrySet().stream()
                        .filter(word -> isSameWord(word.getKey(), text))
                        .findFirst()
                        .orElseThrow(() -> refusal(key, choice + ", not " + text + "."))
                        .getValue())
                .collect(Collectors.toSet());
    }

    @Nullable
    Integer number(String key, int greatest) {
        String text = text(key);
        if (text != null && (!text.matches("\\d{1,9}") || Integer.parseInt(text) > greatest)) {
            throw refusal(key, "must be a whole number up to " + greatest + ".");
        }
        return text == null ? null : Integer.valueOf(text);
    }

    @Nullable
    Boolean flag(String key) {
        String text = text(key);
        return (text != null && text.matches("(?i)yes|no|on|off"))
                ? Boolean.valueOf(text.matches("(?i)yes|on"))
                : either(key, "true", "false");
    }

    /** Returns whether the value is the first of two allowed words. */
    @Nullable
    Boolean either(String key, String first, String second) {
        String text = text(key);
        if (text != null && !isSameWord(first, text) && !isSameWord(second, text)) {
            throw refusal(key, "must be " + first + " or " + second + ", not " + text + ".");
        }
        return text == null ? null : Boolean.valueOf(isSameWord(first, text));
    }

    /** Returns an error that names the line and the key. The reason continues a sentence that begins with the key. */
    IllegalArgumentException refusal(String key, String why) {
        NodeTuple entry = entries.get(key);
        return refusal(entry == null ? rule : entry.getKeyNode(), key + " " + why);
    }

    private static IllegalArgumentException refusal(Node at, String why) {
        return new IllegalArgumentException("in line " + (at.getStartMark().getLine() + 1) + ", " + why);
    }
}
