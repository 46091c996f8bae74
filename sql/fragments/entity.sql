-- The name of the process or consumer at a path in `entity_metadata`, or null.
{1} || '://' || workspace_id || '/' || nullif(get_json_object(entity_metadata, {2}), '')
