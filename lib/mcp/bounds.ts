/** How much a tool gives at once. docs/agents.md states these. */

export const DEFAULT_LIMIT = 50;
export const MAX_LIMIT = 200;
/** Of a reply's JSON. About 10,000 tokens, past which hosts begin to warn or to cut blindly. */
export const MAX_REPLY_BYTES = 32 * 1024;
