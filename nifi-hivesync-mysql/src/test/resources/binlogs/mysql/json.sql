-- With PARTIAL_JSON, MySQL logs the edits of a document in place of its new value.
SET binlog_row_value_options = 'PARTIAL_JSON';
CREATE TABLE documents (id INT PRIMARY KEY, body JSON);
INSERT INTO documents VALUES (1, '{"name": "a name that is long enough to make edits worthwhile", "sizes": [1, 2.5, null], "old": true}');
SELECT 'documents', id, body FROM documents;
UPDATE documents SET body = JSON_REMOVE(JSON_SET(body, '$.sizes[0]', 7), '$.old');
SELECT 'documents', id, body FROM documents;
