export const MAX_FILES = 100_000;
export const MAX_UPLOAD_BYTES = 8 * 2 ** 30;
