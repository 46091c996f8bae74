import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';

const next = createRequire(import.meta.url).resolve('next/dist/bin/next');

// Webpack, because Turbopack's output reaches packages through symbolic links, which do not survive packing.
const { status } = spawnSync(process.execPath, [next, 'build', '--webpack'], {
  stdio: 'inherit',
  env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1' },
});
process.exit(status ?? 1);
