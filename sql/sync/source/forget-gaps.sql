-- A source that the settings no longer name is no gap. How far it was read is kept, in case it comes back.
DELETE FROM source_status WHERE source = :source AND state <> 'ok';
