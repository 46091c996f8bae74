-- Each dataset with the rules and the merge of {1} that name it. `place` 1 counts: the merge, or the longest prefix.
-- `same_as` is null until the `wanted` name is stored. A name that Unity Catalog has shown is never given away.
WITH standing AS (
  SELECT *, regexp_extract(name_key, '^([^./]*)', 1) AS lead_part FROM (
    SELECT *, row_number() OVER (PARTITION BY kind, name_key ORDER BY decided_at DESC, version DESC, same_as_key) AS age
    FROM {1} WHERE version <= :version
  ) said WHERE age = 1 AND stands
),
known AS (SELECT id, metastore, name FROM node WHERE version <= :version),
datasets AS (
  SELECT id, name, CASE WHEN @is_path(name) THEN '' ELSE regexp_extract(name, '^[^/]*://([^/]*/.+)$', 1) END AS bare
  FROM known
  WHERE metastore = '' AND NOT endswith(name, '.*') AND NOT regexp_like(name,
    '^(job|pipeline|notebook|query|openlineage|process|declared|dashboard|alert|genie|model|workspace|definition)://')
),
-- The whole name, and `shortNamesOf` in lib/model/systems.ts.
forms AS (
  SELECT id, name, explode(array(name, bare, split_part(bare, '/', 1) || '.' || inner_name, inner_name)) AS form
  FROM (SELECT *, substring(bare, instr(bare, '/') + 1) AS inner_name FROM datasets) parted
),
matched AS (
  SELECT f.id AS node_id, f.name AS own_name, s.name AS by_rule, s.name_key, s.same_as_key, s.metastore, s.renames,
    substring(f.form, length(s.name_key) + 1) AS rest
  FROM forms f JOIN standing s ON s.kind = 'rule' AND s.lead_part = regexp_extract(f.form, '^([^./]*)', 1)
    AND startswith(f.form, s.name_key) AND f.form <> s.name_key
  UNION ALL
  SELECT d.id, d.name, '', s.name_key, s.same_as_key, s.metastore, s.renames, ''
  FROM datasets d JOIN standing s ON s.kind = 'merge' AND s.name_key = d.name
),
ranked AS (
  SELECT *, @node_key(same_as_key || rest) AS wanted,
    row_number() OVER (PARTITION BY node_id ORDER BY length(rest), length(name_key) DESC, name_key) AS place
  FROM matched
)
SELECT r.node_id, r.by_rule, r.rest, r.renames, r.wanted, r.place, t.id AS same_as,
  CASE WHEN @is_catalog_name(r.own_name) AND (c.id IS NOT NULL OR typed.node_id IS NOT NULL) THEN 'in_catalog'
    WHEN t.id = r.node_id OR (r.by_rule <> '' AND apart.node_id IS NOT NULL) THEN 'kept_apart' END AS hindrance
FROM ranked r
LEFT JOIN known t ON t.name = r.wanted AND t.metastore = CASE WHEN r.metastore = :home_metastore THEN '' ELSE r.metastore END
LEFT JOIN known c ON c.metastore = '' AND c.name = split_part(r.own_name, '.', 1) || '.*'
LEFT JOIN (SELECT DISTINCT node_id FROM attribute WHERE name = 'kind' AND version <= :version) typed ON typed.node_id = r.node_id
LEFT JOIN (
  SELECT DISTINCT node_id FROM alias_evidence
  WHERE evidence = 'declared' AND same_as = node_id AND column_name IS NULL AND version <= :version
) apart ON apart.node_id = r.node_id
