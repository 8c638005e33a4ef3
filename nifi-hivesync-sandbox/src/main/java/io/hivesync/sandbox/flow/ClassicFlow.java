package io.hivesync.sandbox.flow;

import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.host.StackException;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** The steps and the table of templates/classic.json. */
public final class ClassicFlow {
    public static final String DATABASE = "mynifi";

    static final List<String> STEPS =
            List.of(CaptureView.TYPE, "RouteOnAttribute", "EvaluateJsonPath", "ReplaceText", "PutHiveQL");

    private ClassicFlow() {}

    /** Whether a group has the template's five steps, for whichever table. */
    public static boolean isShapeOf(Group group) throws IOException {
        for (String step : STEPS) {
            if (!group.has(step)) {
                return false;
            }
        }
        return true;
    }

    /** Creates the tutorial's table on each side where it is missing. */
    public static void createTables(Stack stack) throws IOException {
        Terminal.say("Creating mynifi.test2 in MySQL and Hive");
        stack.mysql().run("""
                CREATE DATABASE IF NOT EXISTS mynifi;
                CREATE TABLE IF NOT EXISTS mynifi.test2 (id INT, name VARCHAR(255), age INT);
                """);
        try {
            stack.hive().run("""
                    CREATE DATABASE IF NOT EXISTS mynifi;
                    CREATE TABLE IF NOT EXISTS mynifi.test2 (id INT, name STRING, age INT)
                    STORED AS ORC TBLPROPERTIES ('transactional' = 'true');
                    """);
        } catch (SQLException e) {
            throw new StackException("Cannot create mynifi.test2 in Hive: " + e.getMessage(), e);
        }
    }
}
