package io.hivesync.hiveql.script;

import io.hivesync.hiveql.script.Operand.Parameter;
import io.hivesync.store.StoreException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Splits a script into statements, and gives each its parameters. */
public final class Script {
    private Script() {}

    public static String decode(byte[] content, Charset charset) throws StoreException {
        try {
            return charset.newDecoder().decode(ByteBuffer.wrap(content)).toString();
        } catch (CharacterCodingException e) {
            throw StoreException.permanent(
                    "The script is not " + charset + " text. Set \"Character Set\" to the one it was written in.");
        }
    }

    /** Parameters are numbered from 1, on through all statements. Attributes beyond the last are ignored. */
    public static List<ScriptStatement> split(String script, String delimiter, Map<String, String> attributes)
            throws StoreException {
        List<ScriptStatement> statements = new ArrayList<>();
        List<Token> tokens = new ArrayList<>();
        List<Parameter> parameters = new ArrayList<>();
        int number = 0;
        for (Token token : Tokenizer.tokens(script, delimiter)) {
            if (token.kind() == Token.Kind.DELIMITER) {
                finish(script, tokens, parameters, statements);
                continue;
            }
            tokens.add(token);
            if (token.kind() == Token.Kind.PARAMETER) {
                parameters.add(ParameterAttributes.read(attributes, ++number));
            }
        }
        finish(script, tokens, parameters, statements);
        return statements;
    }

    private static void finish(
            String script, List<Token> tokens, List<Parameter> parameters, List<ScriptStatement> into) {
        // Hive takes no closing semicolon, and people write one whatever the delimiter is.
        if (!tokens.isEmpty() && tokens.get(tokens.size() - 1).is(";")) {
            tokens.remove(tokens.size() - 1);
        }
        if (!tokens.isEmpty()) {
            into.add(new ScriptStatement(script, List.copyOf(tokens), List.copyOf(parameters)));
        }
        tokens.clear();
        parameters.clear();
    }
}
