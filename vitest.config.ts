import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const minutes = 60_000;

const project = (name: string, include: string[], timeout: number, more = {}) => ({
  extends: true as const,
  test: { name, include, testTimeout: timeout, hookTimeout: timeout, ...more },
});

/** Loading the modules again for each file would cost more than most files' tests. */
const SHARED_MODULES = { isolate: false, setupFiles: 'test/support/shared-worker.ts' };

/** On a warehouse one small file takes most of the run, so it must not wait for the larger ones. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isLongest = ({ moduleId }: TestSpecification) =>
      Number(moduleId.endsWith('/contract/lineage.test.ts'));
    return (await super.sort(files)).sort((one, other) => isLongest(other) - isLongest(one));
  }
}

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    expect: { poll: { timeout: minutes } },
    globalSetup: 'test/support/run-folder.ts',
    sequence: { sequencer: LongestFirst },
    projects: [
      project(
        'unit',
        [
          '{lib,cli,components,bench}/**/*.test.ts',
          'test/{ask,docs,contract,stores,properties,resilience}/*.test.ts',
        ],
        4 * minutes,
        SHARED_MODULES,
      ),
      project('samples', ['test/samples/*.test.ts'], 4 * minutes, SHARED_MODULES),
      project('listener', ['test/listener/*.test.ts'], 15 * minutes),
      project('package', ['test/package/*.test.ts'], 15 * minutes),
      project('warehouse', ['test/{contract,warehouse}/*.test.ts'], 20 * minutes, SHARED_MODULES),
    ],
  },
});
