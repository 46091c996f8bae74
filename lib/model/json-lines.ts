/** What a request accepts, to be told the progress of long work. */
export const JSON_LINES = 'application/x-ndjson';
