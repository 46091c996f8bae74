import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { recognise } from './recognise';

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-'));
afterAll(() => rmSync(folder, { recursive: true }));

function recognised(name: string, text: string) {
  const realPath = path.join(folder, name);
  writeFileSync(realPath, text);
  return recognise({ path: name, realPath, identity: realPath, bytes: text.length, named: false });
}

it.each(
  Object.entries({
    atlas: { baseEntityGuid: 'a', guidEntityMap: {} },
    snowflake: [{ QUERY_ID: 'q', DIRECT_OBJECTS_ACCESSED: [], OBJECTS_MODIFIED: [] }],
    dbt: { metadata: { dbt_schema_version: 'https://schemas.getdbt.com/dbt/manifest/v12.json' } },
    'external lineage': { external_lineage_relationships: [] },
  }),
)('names the cause where JSON of %s is fenced or under a comment, except in prose', async (_, value) => {
  for (const json of [JSON.stringify(value), JSON.stringify(value, null, 2)]) {
    const fenced = `\`\`\`json\n${json}\n\`\`\`\n`;
    expect((await recognised('a.json', json)).type).toBe('source');
    expect((await recognised('a.md', fenced)).type).toBe('other');
    for (const text of [fenced, `// saved\n${json}`, `# saved\r\n  ${json}`, `-- saved\n${json}`])
      await expect(recognised('a.json', text)).rejects.toThrow(/start on line 2.*comment or code fence/);
  }
});
