package io.hivesync.hadoop.metastore;

import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.GrantRevokePrivilegeRequest;
import org.apache.hadoop.hive.metastore.api.GrantRevokeType;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.HiveObjectType;
import org.apache.hadoop.hive.metastore.api.PrivilegeBag;

/** Reads and writes SQL grants in the metastore, since HiveServer2 lists them only for an administrator. */
public final class TableGrants {
    private TableGrants() {}

    /** Gives the second table each grant of the first that it lacks. */
    public static void copy(Metastore metastore, HiveName from, HiveName to) throws IOException {
        Set<List<Object>> present = list(metastore, to).stream()
                .map(TableGrants::identityOf)
                .collect(Collectors.toCollection(HashSet::new));
        List<HiveObjectPrivilege> lacking = list(metastore, from).stream()
                .filter(grant -> present.add(identityOf(grant)))
                .toList();
        lacking.forEach(grant -> grant.setHiveObject(referenceTo(to)));
        for (HiveObjectPrivilege grant : lacking) {
            // The metastore refuses a request whose grants are of two authorizers.
            metastore.askOnce(client -> client.grant_revoke_privileges(
                    new GrantRevokePrivilegeRequest(GrantRevokeType.GRANT, new PrivilegeBag(List.of(grant)))));
        }
    }

    private static List<HiveObjectPrivilege> list(Metastore metastore, HiveName table) throws IOException {
        return metastore.ask(client -> client.list_privileges(null, null, referenceTo(table)));
    }

    private static List<Object> identityOf(HiveObjectPrivilege grant) {
        return List.of(
                grant.getPrincipalName(),
                grant.getPrincipalType(),
                grant.getGrantInfo().getPrivilege());
    }

    private static HiveObjectRef referenceTo(HiveName table) {
        return new HiveObjectRef(HiveObjectType.TABLE, table.database(), table.table(), null, null);
    }
}
