import { expect } from 'vitest';
import { manifestOf, runResultsOf, type ProjectSketch } from '@/lib/sources/dbt/fixtures';
import { formatTime } from '@/lib/model/time';
import { march } from '@/test/support/notation';
import { job, tag, write } from '@/test/support/system-rows';
import type { Case } from '../case';

const manifest = (models: ProjectSketch['models']) => [
  { name: 'farm-manifest.json', text: manifestOf({ name: 'farm', database: 'farm', models }) },
];

const people = (meta: object) => ({
  sql: 'SELECT mail, phone FROM farm.raw.people',
  meta: { owner: 'crm-team' },
  columns: { mail: { name: 'mail', meta } },
});

export const dbt: Case[] = [
  {
    title: "a project's next manifest ends what it no longer has, and leaves what the catalog says",
    first: [
      manifest({ people: people({ tier: 1 }), old: 'SELECT mail FROM farm.mart.people' }),
      write(march(1), 'raw.people#mail -> mart.people#mail', job('dbt')),
      tag('mart.people#mail', 'steward', 'kim'),
    ],
    third: [
      manifest({ people: people({ tier: 2 }) }),
      [
        {
          name: 'farm-run_results.json',
          text: runResultsOf({ 'model.farm.people': 'success' }, { at: formatTime(march(15)) }),
        },
      ],
    ],
    edges: ['raw.people#mail -> mart.people#mail', 'raw.people#phone -> mart.people#phone'],
    edgesOn: {
      12: [
        'mart.people#mail -> mart.old#mail',
        'raw.people#mail -> mart.people#mail',
        'raw.people#phone -> mart.people#phone',
      ],
    },
    async check({ dataset, ask }) {
      const { owner, columns } = await dataset('mart.people');
      expect([owner, columns[0].tags]).toEqual([
        'crm-team',
        [
          { name: 'steward', value: 'kim' },
          { name: 'tier', value: '2' },
        ],
      ]);
      const { affected } = await ask('impact', { node: 'farm.raw.people.phone' });
      expect(affected.map((each) => each.owner)).toContain('crm-team');
    },
  },
];
