CREATE TEMPORARY TABLE source (
    id INT, name STRING, n INT, price DECIMAL(10, 2), `at` TIMESTAMP(6), body STRING, PRIMARY KEY (id) NOT ENFORCED
) WITH (
    'connector' = 'mysql-cdc',
    'hostname' = '127.0.0.1',
    'port' = '@port@',
    'username' = '@user@',
    'password' = '@password@',
    'database-name' = '@database@',
    'table-name' = '@table@',
    'server-id' = '5400-5499',
    -- Larger chunks and batches than by default, and no reading of the binlog after each chunk.
    'scan.incremental.snapshot.chunk.size' = '50000',
    'scan.incremental.snapshot.backfill.skip' = 'true',
    'scan.snapshot.fetch.size' = '8192',
    'debezium.max.batch.size' = '8192',
    'debezium.max.queue.size' = '32768',
    'debezium.poll.interval.ms' = '10',
    @start@
)
