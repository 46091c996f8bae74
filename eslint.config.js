import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

/** What each folder of `lib` may import, beside `model` and itself. */
const MAY_IMPORT = {
  model: [],
  sources: ['sql-lineage'],
  demo: ['sources/datastage/write-dsx'],
  store: [],
  'sql-lineage': [],
  'sql-reader': ['sources/lakeview', 'sources/sql', 'sql-lineage', 'store'],
  sync: ['sources', 'sql-lineage', 'sql-reader', 'store'],
  graph: ['sql-reader', 'store'],
  access: ['graph', 'store'],
  'sign-in': ['access', 'store'],
  answers: ['access', 'graph', 'sources/dbt', 'sources/sql', 'sql-lineage', 'sql-reader', 'store'],
  alerts: ['access', 'answers', 'graph', 'sign-in/loopback', 'store'],
  mcp: ['answers/shapes'],
  doctor: ['access', 'alerts', 'sign-in', 'server', 'store', 'sync'],
  server: ['access', 'alerts', 'sign-in', 'answers', 'graph', 'mcp', 'store', 'sync', 'sources'],
};
/** Each folder of `components` may import those before it. */
const COMPONENTS =
  `wording api ui states view marks search quality details list graph panel changes cause provenance
  impact unused admin personal operations systems catalog home explorer sign-in shell`
    .split(/\s+/)
    .map((name) => `components/${name}`);
const TESTS = ['**/*.test.ts', 'test/**', 'e2e/**'];

function onlyImports(folder, allowed, { typesOfLib = false } = {}) {
  const names = [folder, 'lib/model', ...allowed].join('|');
  const message = `${folder} may import only ${['lib/model', ...allowed].join(', ')}.`;
  const patterns = [
    { regex: `^@/(?!(lib|${names})(/|$))`, message },
    { regex: `^@/(?=lib/)(?!(${names})(/|$))`, message, allowTypeImports: typesOfLib },
    { regex: '^\\.\\./', message: 'Import from other folders through "@/".' },
  ];
  return {
    files: [`${folder}/**`],
    ignores: TESTS,
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  globalIgnores(['dist', '.next*', '.cache', 'test-results', 'playwright-report', 'next-env.d.ts']),
  js.configs.recommended,
  typescript.configs.strict,
  { files: ['{app,components}/**'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ['{app,bench,cli,components,lib,scripts}/**/*.{ts,tsx}'],
    ignores: TESTS,
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  { files: TESTS, rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  Object.entries(MAY_IMPORT).map(([folder, allowed]) =>
    onlyImports(
      `lib/${folder}`,
      allowed.map((name) => `lib/${name}`),
    ),
  ),
  onlyImports('components', ['lib/answers/shapes', 'lib/sql-lineage/tokens'], { typesOfLib: true }),
  COMPONENTS.map((folder, place) =>
    onlyImports(folder, [...COMPONENTS.slice(0, place), 'lib/answers/shapes', 'lib/sql-lineage/tokens'], {
      typesOfLib: true,
    }),
  ),
);
