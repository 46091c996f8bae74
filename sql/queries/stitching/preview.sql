-- The names that a rule would match, in place of any other of its prefix.
WITH proposed AS (
  SELECT kind, name, name_key, same_as_key, metastore, renames, stands, decided_at, version FROM stitch
  WHERE kind <> 'rule' OR name_key <> :name_key
  UNION ALL
  SELECT 'rule', :name, :name_key, :same_as_key, :metastore, '', true, 0, 0
)
SELECT node_id, rest, wanted, same_as, hindrance, place = 1 AS wins FROM (
  SELECT *, row_number() OVER (PARTITION BY node_id ORDER BY place) AS turn
  FROM (@rule_matches(proposed)) matches WHERE by_rule = :name AND same_as IS DISTINCT FROM node_id
) own WHERE turn = 1;
