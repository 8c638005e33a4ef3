package io.hivesync.mysql.copy;

import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.Position;
import java.sql.SQLException;

/** A position whose changes a read must see. Tables that begin together share one, so only the first waits for it. */
public final class CopyPoint {
    private final Position position;
    private volatile boolean visible;

    public CopyPoint(Position position) {
        this.position = position;
    }

    Position position() {
        return position;
    }

    public void awaitOn(SourceServer source) throws SQLException, InterruptedException {
        if (!visible) {
            source.awaitVisible(position.file(), position.gtids());
            visible = true;
        }
    }
}
