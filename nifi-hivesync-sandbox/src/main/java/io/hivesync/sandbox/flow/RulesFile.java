package io.hivesync.sandbox.flow;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.format.rules.RulesYaml;
import io.hivesync.model.rules.Rule;
import io.hivesync.sandbox.host.StackException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Table Rules that were read from a file, and that capture accepts. */
public record RulesFile(Path file, String text) {
    private static final Pattern FIRST_ENTRY = Pattern.compile("\\A(?:[ ]*+(?:#.*|---[ ]*)?\\n)*+([ ]*)-\\s");
    private static final String LOG_RULE = "- mode: change-log\n";

    /** Reads UTF-8, or UTF-16 with a byte order mark, as Windows writes it. */
    public static RulesFile read(Path file) throws StackException {
        try {
            String text =
                    decode(Files.readAllBytes(file)).replaceFirst("^\ufeff", "").replaceAll("\r\n?", "\n");
            RulesYaml.parse(text);
            return new RulesFile(file, text);
        } catch (NoSuchFileException e) {
            throw new StackException("There is no file " + file + ". Give --rules the path of a YAML file.", e);
        } catch (CharacterCodingException e) {
            throw new StackException("The rules in " + file + " are not UTF-8 text. Save the file as UTF-8.", e);
        } catch (IOException e) {
            throw new StackException(
                    "Cannot read " + file + ". Give --rules a file that you may read, and no folder.", e);
        } catch (IllegalArgumentException e) {
            throw new StackException("The rules in " + file + " are invalid, because " + e.getMessage(), e);
        }
    }

    private static String decode(byte[] bytes) throws CharacterCodingException {
        boolean wide = bytes.length > 1
                && Set.of("fffe", "feff").contains(HexFormat.of().formatHex(bytes, 0, 2));
        return (wide ? UTF_16 : UTF_8)
                .newDecoder()
                .decode(ByteBuffer.wrap(bytes))
                .toString();
    }

    /** Returns the value of the flow's parameter. Without a rule for it, the change-log flow would replace its logs with mirrors. */
    public String valueFor(Flow flow) throws StackException {
        if (flow == Flow.CLASSIC) {
            throw new StackException("The classic flow has no Table Rules. Leave out --rules, or use --flow mirror.");
        }
        List<Rule> rules = RulesYaml.parse(text);
        if (flow == Flow.MIRROR || rules.stream().anyMatch(rule -> rule.asksFor(Rule.Mode.CHANGE_LOG))) {
            return text;
        }
        if (rules.isEmpty()) {
            return LOG_RULE;
        }
        Matcher first = FIRST_ENTRY.matcher(text);
        if (!first.find()) {
            throw new StackException("The rules in " + file
                    + " make no table a change log. Begin their list with the rule mode: change-log.");
        }
        return text.substring(0, first.end(1)) + LOG_RULE + text.substring(first.start(1));
    }
}
