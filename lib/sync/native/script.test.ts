import { expect, test } from 'vitest';
import { DAY, MINUTE } from '@/lib/model/time';
import { statements } from '@/lib/store/statements';
import { FOLD_STEPS } from '@/lib/sync/fold-steps';
import { syncSettings } from '@/lib/sync/poll/settings';
import { syncScript } from './script';
import { bind, compound } from './variables';

const scriptFor = (env: Record<string, string>) =>
  syncScript({ sync: syncSettings(env), schema: { catalog: 'main', name: 'a`b' }, timeout: 30 * MINUTE });

const markersIn = (text: string) => {
  const found: string[] = [];
  bind(text, (name) => void found.push(name));
  return found;
};

test('every parameter of the statements has a variable, and the steps come in the order of the app', () => {
  const text = scriptFor({ HEADWATER_EVENT_LOGS: 'main.logs.one', HEADWATER_LOOKBACK_DAYS: '7' });
  expect(markersIn(text)).toEqual([]);
  expect(text).toContain(String(7 * DAY));
  expect(() => compound('SELECT :unheard_of;')).toThrow('no variable for :unheard_of');

  const needsNode = ['add-texts', 'add-derivations', 'add-stitches'];
  const files = FOLD_STEPS.flatMap((step) =>
    'run' in step && !needsNode.includes(step.run) ? step.run : [],
  );
  const stages = new Proxy({}, { has: (_, name: string) => /^(stage_|parsed_)/.test(name), get: () => '\0' });
  let at = 0;
  for (const { name, text: original } of files.flatMap((file) => statements(`sync/${file}`, stages))) {
    for (const piece of bind(original, (marker) => `job_${marker}`).split('\0')) {
      at = text.indexOf(piece, at);
      expect(at, name).toBeGreaterThan(0);
    }
  }
});

test('names stay names, whatever they hold', () => {
  const text = scriptFor({
    HEADWATER_SOURCE_CATALOGS: "o'x:now,back\\",
    HEADWATER_EXCLUDE_CATALOGS: "it's:now",
  });
  expect(text).toContain('USE `main`.`a``b`;');
  expect(text).toContain("FROM `o'x:now`.`access`.`table_lineage` chosen");
  expect(text).toContain("'back\\\\.access.table_lineage'");
  expect(text).toContain("DECLARE job_excluded STRING DEFAULT 'it\\'s:now';");
  expect(markersIn(text)).toEqual([]);
});

test("the job reads neither a statement's text nor a classification's samples", () => {
  const text = scriptFor({});
  expect(text).toContain('CAST(NULL AS STRING) AS `statement_text`');
  expect(text).not.toMatch(/CAST\(`statement_text`|`samples`/);
});
