import java.util.Iterator;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hive.hcatalog.common.HCatException;
import org.apache.hive.hcatalog.data.HCatRecord;
import org.apache.hive.hcatalog.data.transfer.DataTransferFactory;
import org.apache.hive.hcatalog.data.transfer.ReadEntity;
import org.apache.hive.hcatalog.data.transfer.ReaderContext;

/** Takes the arguments {@code DATABASE TABLE N}, and prints the first N values of each row that HCatalog's reader gives. */
public final class HCatalogRows {
    private HCatalogRows() {}

    public static void main(String[] arguments) throws HCatException {
        ReadEntity entity = new ReadEntity.Builder()
                .withDatabase(arguments[0])
                .withTable(arguments[1])
                .build();
        Map<String, String> settings = Map.of("hive.metastore.uris", System.getProperty("metastore"));
        ReaderContext splits =
                DataTransferFactory.getHCatReader(entity, settings).prepareRead();
        for (int split = 0; split < splits.numSplits(); split++) {
            Iterator<HCatRecord> rows =
                    DataTransferFactory.getHCatReader(splits, split).read();
            rows.forEachRemaining(row -> System.out.println(row.getAll().stream()
                    .limit(Integer.parseInt(arguments[2]))
                    .map(String::valueOf)
                    .collect(Collectors.joining("\t", "row\t", ""))));
        }
        // The cache of clients has a thread that would keep the JVM alive.
        System.exit(0);
    }
}
