import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';

export const OWNER_TOKEN_PREFIX = 'hw_local_';

const serverAddress = z.object({
  url: z.url(),
  token: z.string(),
  pid: z.number(),
  /** For the doctor, whose own environment need not be the server's. An older release gives none. */
  started_with: z.object({ policies: z.array(z.string()), mcp: z.boolean() }).optional(),
});

/** How commands reach the server that holds an embedded store, since only one process can open it. */
export type ServerAddress = z.infer<typeof serverAddress>;

const addressFile = (folder: string): string => path.join(folder, 'server.json');

export function storeFile(folder: string): string {
  return path.join(folder, 'headwater.duckdb');
}

export function announceServer(folder: string, address: ServerAddress): void {
  const draft = `${addressFile(folder)}.${address.pid}`;
  writeFileSync(draft, JSON.stringify(address), { mode: 0o600 });
  renameSync(draft, addressFile(folder));
}

export function withdrawServer(folder: string): void {
  rmSync(addressFile(folder), { force: true });
}

/** What the folder says, if anything readable; the server may have died since. */
export function announcedServer(folder: string): ServerAddress | undefined {
  try {
    return serverAddress.parse(JSON.parse(readFileSync(addressFile(folder), 'utf8')));
  } catch {
    return undefined;
  }
}
