INSERT INTO derivation SELECT DISTINCT id, body, :version FROM @stage_derivation staged ANTI JOIN derivation USING (id) ORDER BY id;
