-- The key of a write's stub. Unlike xxhash64, md5 is the same on every engine and release.
CASE WHEN @is_folded({1}) THEN {1} ELSE 'folded:' || substring(md5({1}), 1, 14) END
