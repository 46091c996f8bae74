/** Runs before each test file. Files share a worker and its modules, and this keeps one's stand-ins from the next. */
import { readFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, expect, vi } from 'vitest';
import { thorough } from './thorough';

// A module that is loaded already would keep the import that it has.
const mocksModules = readFileSync(expect.getState().testPath!, 'utf8').includes('vi.mock(');
if (mocksModules) vi.resetModules();

// On a few rows, handing work between threads costs more than the work.
const { create } = DuckDBInstance;
if (!thorough) DuckDBInstance.create = (file, settings) => create(file, { threads: '1', ...settings });

afterAll(() => {
  DuckDBInstance.create = create;
  if (mocksModules) vi.resetModules();
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});
