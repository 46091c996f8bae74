-- Two hours of five-minute batches from day 0. Each has 350 writes, a fifth of them replacing, and 550 reads.

-- Tables written this often are the smaller ones: as many as keep a batch near 40,000 rows. None has a
-- write-back for a replacement to end, so the batches only add edges.
SET VARIABLE busy = (
  WITH sized AS (
    SELECT dataset, count(*) AS edges FROM defined_edge ANTI JOIN write_back USING (dataset) WHERE former = 0 GROUP BY dataset
  ), pool AS (
    FROM sized QUALIFY avg(edges) OVER (ORDER BY edges, dataset) <= 99
  )
  SELECT list(dataset ORDER BY dataset) FROM pool
);

INSERT INTO event
WITH reads AS (SELECT dataset, dashboard, row_number() OVER (ORDER BY id) - 1 AS place FROM event WHERE kind = 'read'),
turns AS (
  SELECT batch, turn, roll('turn', batch, turn) AS chance, on_day(0, (batch - 1) * 300000 + roll('moment', batch, turn) % 300000) AS time
  FROM range(1, getvariable('batches') + 1) AS batches(batch), range(scaled(350) + scaled(550)) AS each(turn)
), drawn AS (
  SELECT batch, turn, 'define' AS kind, one_of(getvariable('busy'), chance) AS dataset,
    if(turn % 5 = 0, 'REPLACE', 'MERGE') AS type, NULL AS dashboard, time
  FROM turns WHERE turn < scaled(350)
  UNION ALL
  SELECT batch, turn, 'read', dataset, 'SELECT', dashboard, time
  FROM turns JOIN reads ON place = chance % (scaled(5000) * 10) WHERE turn >= scaled(350)
)
SELECT (SELECT max(id) FROM event) + row_number() OVER (ORDER BY time, turn), batch, kind, dataset, 0, type, dashboard, time FROM drawn;

-- In each batch ten of the tables written gain a column, fed by their first parent.
CREATE TABLE new_edge AS
WITH gaining AS (
  FROM (SELECT DISTINCT batch, dataset FROM event WHERE batch > 0 AND kind = 'define')
  QUALIFY row_number() OVER (PARTITION BY batch ORDER BY roll('gain', batch, dataset)) <= scaled(10)
)
SELECT batch, dataset, first_column + 1 AS source,
  (SELECT max(id) FROM dataset_column) + row_number() OVER (ORDER BY batch, dataset) AS target
FROM gaining JOIN parent USING (dataset) WHERE former = 0 AND slot = 0;

INSERT INTO dataset_column SELECT target, dataset, NULL, 'added_measure_' || batch, 'double' FROM new_edge;

CREATE OR REPLACE TABLE event_row AS
SELECT e.id AS event, source, target FROM event e JOIN defined_edge USING (dataset, former) WHERE batch > 0 AND kind = 'define'
UNION ALL SELECT e.id, source::INT, target::INT FROM event e JOIN new_edge USING (batch, dataset) WHERE kind = 'define'
UNION ALL FROM read_rows(true)
ORDER BY ALL;
