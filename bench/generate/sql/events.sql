-- `event` is one statement, and `event_row` its column rows, in order. The export is batch 0.

CREATE TABLE event AS
WITH all_events AS (
  SELECT 'load' AS kind, id AS dataset, 0 AS former, -403 AS day, 'COPY' AS type, NULL AS dashboard FROM dataset WHERE layer = 0
  UNION ALL
  SELECT 'define', dataset, former, if(former = 0 AND count(*) OVER (PARTITION BY dataset) = 2, -402, -403) AS day,
    if(day = -402, 'REPLACE', one_of(['CREATE', 'INSERT', 'MERGE'], roll('type', dataset))), NULL
  FROM definition
  UNION ALL
  SELECT DISTINCT 'write_back', dataset, 0, -401, 'MERGE', NULL FROM write_back
  UNION ALL
  -- A dashboard reads ten gold tables that lie side by side.
  SELECT 'read', gold[1 + (roll('dashboard', dashboard) % len(gold) + tile) % len(gold)], 0, -401, 'SELECT', dashboard
  FROM range(scaled(5000)) AS dashboards(dashboard), range(10) AS tiles(tile),
    (SELECT list(id ORDER BY id) AS gold FROM dataset WHERE tier = 'gold')
), timed AS (
  SELECT *, on_day(day, 600000 + roll(kind, dataset, former, coalesce(dashboard, 0)) % 85000000) AS time FROM all_events
)
SELECT (row_number() OVER (ORDER BY time, kind, dataset, dashboard))::INT AS id, 0 AS batch, kind, dataset, former, type, dashboard, time
FROM timed;

CREATE MACRO read_rows(of_batches) AS TABLE
SELECT e.id AS event, (first_column + (roll('tile', e.dashboard, e.dataset) % width + step) % width)::INT AS source, NULL::INT AS target
FROM event e JOIN dataset d ON d.id = e.dataset, range(10) AS each(step)
WHERE kind = 'read' AND (batch > 0) = of_batches;

CREATE TABLE event_row AS
SELECT e.id AS event, source, target FROM event e JOIN defined_edge USING (dataset, former) WHERE kind = 'define'
UNION ALL SELECT e.id, source, target FROM event e JOIN write_back USING (dataset) WHERE kind = 'write_back'
UNION ALL FROM read_rows(false)
ORDER BY ALL;

-- What holds at the end, known from how it was made and not from replaying the events.
CREATE VIEW holding AS
SELECT source, target FROM defined_edge WHERE former = 0 UNION SELECT source, target FROM write_back;
