-- The catalogs in which the sync identity sees every table: those it owns, and those it may browse.
SELECT catalog_name AS name FROM (@source) source_rows
WHERE lower(catalog_owner) = lower(current_user()) OR is_account_group_member(catalog_owner);

SELECT catalog_name AS name FROM (@source) source_rows
WHERE upper(privilege_type) = 'BROWSE' AND (lower(grantee) = lower(current_user()) OR is_account_group_member(grantee));
