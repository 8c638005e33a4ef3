-- A copy that inherited the limit on a statement's time would start over and over. MySQL gets fewer rows, since it may be emulated.
CREATE TABLE slow (n INT); INSERT INTO slow WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 30 /*M! * 10 */) SELECT n FROM r;
-- @stop
ALTER TABLE slow ADD m CHAR(64) AS (SHA2(REPEAT(n, 300000), 256)) VIRTUAL;
SET GLOBAL /*M! max_statement_time = 0.05 */ /*!50708 max_execution_time = 50 */;
-- @start
-- @wait
SET GLOBAL /*M! max_statement_time = 0 */ /*!50708 max_execution_time = 0 */;
