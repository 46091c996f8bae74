-- With an unknown start, so that it judges writes of any time.
INSERT INTO statement
SELECT DISTINCT folded_id, type, failed, CAST(NULL AS STRING), @open_end, CAST(NULL AS BIGINT), 0 FROM (@folded_statements) shared
ANTI JOIN statement known ON known.statement_id = folded_id WHERE shared.failed OR shared.type IS NOT NULL;

MERGE INTO statement_text t USING (SELECT DISTINCT folded_id, text_id, read_to FROM (@folded_statements) shared WHERE text_id IS NOT NULL) d
ON t.statement_id = d.folded_id
WHEN MATCHED THEN UPDATE SET started_at = :cut, version = d.read_to
WHEN NOT MATCHED THEN INSERT (statement_id, started_at, text_id, version) VALUES (d.folded_id, :cut, d.text_id, d.read_to);
