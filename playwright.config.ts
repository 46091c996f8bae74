import { defineConfig } from '@playwright/test';
import { chromiumLaunchOptions } from './e2e/browser';

export default defineConfig({
  // Each worker starts its own servers.
  workers: 1,
  globalSetup: './test/support/run-folder.ts',
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  // These only end a test that has failed, so they allow for a slow machine that is busy.
  timeout: 240_000,
  expect: { timeout: 45_000 },
  use: {
    launchOptions: chromiumLaunchOptions(),
    viewport: { width: 1440, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
  },
  projects: [
    { name: 'main', testDir: 'e2e', testIgnore: ['**/samples/**', '**/network/**'] },
    // Apart, since it needs strace.
    { name: 'network', testDir: 'e2e/network' },
    { name: 'samples', testDir: 'e2e/samples' },
    // A run empties its folder as it starts, and CI runs two at once.
  ].map((project) => ({ ...project, outputDir: `test-results/${project.name}` })),
});
