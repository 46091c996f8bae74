SELECT source, state, message, checked_at, read_until
FROM (
  SELECT source, state, message, checked_at,
    max(read_until) OVER (PARTITION BY source) AS read_until,
    row_number() OVER (PARTITION BY source ORDER BY checked_at DESC, state) AS newest
  FROM source_status
) ranked
WHERE newest = 1
ORDER BY source;
