-- DuckDB only: how an export's text becomes typed values. `heading` names the column in a refusal.

CREATE MACRO refuse(heading, value, fault) AS
  error(heading || ' holds ' || to_json(left(value, 200)) || ', which ' || fault || '.');

-- `trim` decodes the whole value, which would be most of the time that a file takes.
CREATE MACRO trimmed(value) AS CASE
  WHEN prefix(value, ' ') OR prefix(value, chr(9)) OR prefix(value, chr(160))
    OR suffix(value, ' ') OR suffix(value, chr(9)) OR suffix(value, chr(160))
    THEN trim(value, ' ' || chr(9) || chr(160))
  ELSE value
END;

CREATE MACRO present(value) AS CASE WHEN value IN ('', 'null', 'NULL', 'Null', '\N') THEN NULL ELSE value END;

-- A spreadsheet rounds a long id, and a data frame turns one into a float.
CREATE MACRO text_to_id(heading, value) AS CASE
  WHEN NOT contains(value, '.') AND NOT contains(value, '+') THEN value
  WHEN regexp_full_match(value, '\d([.,]\d+)?[eE]\+\d+')
    THEN refuse(heading, value, 'is an id that lost digits by being saved as a number. Export it again as text')
  ELSE regexp_replace(value, '^(\d+)\.0+$', '\1')
END;

-- A placeholder such as N/A would otherwise become a table that joins unrelated lineage.
CREATE MACRO text_to_table(heading, value) AS CASE
  WHEN value IS NULL OR value LIKE '%.%.%' OR contains(value, ':') OR prefix(value, '/') THEN value
  ELSE refuse(heading, value, 'is not catalog.schema.table')
END;

CREATE MACRO text_to_bigint(heading, value) AS coalesce(
  CASE WHEN regexp_full_match(value, '[+-]?\d+(\.0{1,2}|(\.\d+)?[eE]\+\d+)?') THEN try_cast(value AS BIGINT) END,
  CASE WHEN value IS NOT NULL THEN refuse(heading, value, 'is not a plain whole number') END
);

CREATE MACRO text_to_boolean(heading, value) AS coalesce(
  try_cast(value AS BOOLEAN),
  CASE WHEN value IS NOT NULL THEN refuse(heading, value, 'is neither true nor false') END
);

-- A list or struct is JSON, or as DuckDB or Python prints one.
CREATE MACRO text_to_json(heading, value) AS CASE
  WHEN value IS NULL OR json_valid(value) THEN value
  ELSE coalesce(
    to_json(try_cast(value AS VARCHAR[])),
    to_json(try_cast(replace(value, ': None', ': NULL') AS STRUCT(
      job_info STRUCT(job_id VARCHAR, job_run_id VARCHAR),
      dlt_pipeline_info STRUCT(dlt_pipeline_id VARCHAR, dlt_update_id VARCHAR),
      dashboard_id VARCHAR, legacy_dashboard_id VARCHAR, notebook_id VARCHAR, sql_query_id VARCHAR,
      genie_space_id VARCHAR, alert_id VARCHAR
    ))),
    refuse(heading, value, 'is not JSON. Export the column through to_json()')
  )::VARCHAR
END;

-- Only a date that can be read in one way. With dots, the day comes first.
CREATE MACRO spelled_date(heading, value, day) AS CASE
  WHEN NOT regexp_full_match(day, '\d\d?[/-]\d\d?[/-]\d{4}') THEN try_strptime(
    regexp_replace(day, '[-/., ]+', ' ', 'g'),
    ['%Y %m %d', '%d %m %Y', '%d %b %Y', '%d %B %Y', '%b %d %Y', '%B %d %Y', '%Y%m%d']
  )
  WHEN try_strptime(day, ['%d/%m/%Y', '%d-%m-%Y']) <> try_strptime(day, ['%m/%d/%Y', '%m-%d-%Y'])
    THEN refuse(heading, value, 'could have the day or the month first. Write dates as 2026-03-05')
  ELSE try_strptime(day, ['%d/%m/%Y', '%d-%m-%Y', '%m/%d/%Y', '%m-%d-%Y'])
END;

CREATE MACRO spelled_time(heading, value) AS list_transform(
  [regexp_extract(
    upper(value),
    '^(.+?)(?:[T, ]+(\d\d?:\d\d)(:\d\d)?(?:[.,](\d+))? ?([AP]M)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?)?$',
    ['day', 'clock', 'seconds', 'fraction', 'half', 'sign', 'zone_hours', 'zone_minutes']
  )],
  lambda part: spelled_date(heading, value, part.day) + to_microseconds(
    CASE WHEN part.clock = '' THEN 0 ELSE epoch_us(try_strptime(
      '1970 ' || part.clock || coalesce(nullif(part.seconds, ''), ':00') || part.half,
      ['%Y %H:%M:%S', '%Y %I:%M:%S%p']
    )) END
    + rpad(part.fraction, 6, '0')::BIGINT
    - (part.sign || '0' || part.zone_hours)::BIGINT * 3600000000
    - (part.sign || '0' || part.zone_minutes)::BIGINT * 60000000
  )
)[1];

-- UTC, unless the value has an offset. A bare number counts seconds, or their thousandths and so on, since 1970.
CREATE MACRO text_to_timestamp(heading, value) AS CASE
  WHEN value IS NULL THEN NULL
  ELSE coalesce(
    CASE
      WHEN regexp_full_match(value, '(19[7-9]|2\d\d)\d-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|\+00(:?00)?)?')
        THEN try_cast(value AS TIMESTAMP)
      WHEN regexp_full_match(value, '(19[7-9]|2\d\d)\d-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?[+-]\d\d(:?\d\d)?')
        THEN make_timestamp(epoch_us(try_cast(value AS TIMESTAMPTZ)))
      WHEN regexp_full_match(value, '[1-3]\d{9}(\.\d+|(\d{3}){0,3})')
        THEN make_timestamp(rpad(replace(value, '.', ''), 16, '0')::BIGINT)
      ELSE list_filter([spelled_time(heading, value)], lambda time: year(time) BETWEEN 1970 AND 2999)[1]
    END,
    refuse(heading, value, 'is not a time such as 2026-03-05T14:30:00Z')
  )
END;
