package io.hivesync.it.template;

import io.hivesync.sandbox.Stack;
import java.io.IOException;
import java.sql.SQLException;

/** The database mynifi, which the classic template names and several tests therefore share. */
final class Tutorial {
    private Tutorial() {}

    static void drop(Stack stack) throws IOException, SQLException {
        stack.mysql().run("DROP DATABASE IF EXISTS mynifi");
        stack.hive().dropDatabase("mynifi");
    }
}
