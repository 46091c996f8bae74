import { describe, expect, it } from 'vitest';
import { Problem } from '@/lib/model/errors';
import { looksLikeEvent, readEvent } from './event';
import { event, field, lineage, minute, sent, table } from './fixtures';
import { lineageEvent } from './kept-event';

const eventTime = '2026-03-05T12:00:00Z';
const job = { namespace: 'farm', name: 'Load' };
const many = (count: number) => Array.from({ length: count }, (_, index) => table(`t${index}`));

describe('looksLikeEvent', () => {
  it.each([
    sent('START', 0),
    { run: { runId: 'r' } },
    { eventTime, job },
    { eventTime, dataset: table('a') },
  ])('knows %j', (value) => expect(looksLikeEvent(value)).toBe(true));

  it.each([
    null,
    'run',
    [],
    { event_time: eventTime },
    { eventTime, job: 'cook' },
    { eventTime, eventType: 'START', job },
  ])('passes over %j', (value) => expect(looksLikeEvent(value)).toBe(false));
});

describe('readEvent', () => {
  it('keeps no SQL, no facet that it does not use, and no description of a transformation', () => {
    const input = { ...field('a.x'), transformations: [{ type: 'DIRECT', description: 'secret' }] };
    const kept = event('COMPLETE', 0, {
      run: { runId: 'r', facets: { environment: { token: 'secret' } } },
      job: { ...job, facets: { sql: { query: "SELECT 'secret'" } } },
      outputs: [table('b', lineage({ y: [input] }), { dataSource: { uri: 'postgres://u:secret@db' } })],
    });
    expect(JSON.stringify(kept)).not.toContain('secret');
    expect(kept.body.outputs[0].lineage).toEqual([{ source: 'farm.main.a', uses: [['x', 'y', null]] }]);
    expect(lineageEvent.parse(JSON.parse(JSON.stringify(kept)))).toEqual(kept);
  });

  it('takes nulls, deleted facets, any case of type and any spelling of time', () => {
    const facets = {
      schema: { _deleted: true },
      symlinks: null,
      columnLineage: { fields: { y: null }, dataset: null },
    };
    const kept = event('complete', 0, {
      eventTime: '2026-03-05T13:00:00.000123456+01:00',
      inputs: null,
      outputs: [table('b', facets), { ...table('c'), facets: null }],
    });
    expect(kept).toMatchObject({ type: 'COMPLETE', time: minute(0), body: { inputs: [] } });
    expect(kept.body.outputs.map(({ name }) => name)).toEqual(['farm.main.b', 'farm.main.c']);
  });

  it('passes over an input field whose table or column the producer could not tell', () => {
    const inputs = [{ namespace: 'postgres://db', name: '', field: 'x' }, field('a.*')];
    expect(
      event('COMPLETE', 0, { outputs: [table('b', lineage({ y: inputs }))] }).body.outputs[0].lineage,
    ).toEqual([]);
  });

  it('reads only the top of a schema, however deep it is', () => {
    let deep: object = { name: 'geo' };
    for (let depth = 0; depth < 100_000; depth++) deep = { name: 'geo', fields: [deep] };
    const { body } = event('START', 0, { inputs: [table('a', { schema: { fields: [deep] } })] });
    expect(body.inputs[0].columns).toEqual([{ name: 'geo', nested: true }]);
  });

  const wide = {
    schema: {
      fields: many(3_000).map((_, index) => ({ name: `c${index}`, description: 'x'.repeat(2_000) })),
    },
  };

  it.each([
    [7, /the event: .*expected object/, 'bad_input'],
    [sent('START', 0, { eventTime: undefined }), /eventTime: missing/, 'bad_input'],
    [sent('START', 0, { eventTime: 'noon' }), /eventTime: "noon" is not an ISO 8601/, 'bad_input'],
    [sent('DONE', 0), /eventType: .*"COMPLETE"/, 'bad_input'],
    [sent('START', 0, { run: {} }), /run\.runId: missing/, 'bad_input'],
    [sent('START', 0, { run: null }), /run: missing from a START event/, 'bad_input'],
    [sent('START', 0, { job: null }), /job: missing/, 'bad_input'],
    [
      sent('START', 0, { inputs: [table('a'), { name: 'b' }] }),
      /inputs\[1\]\.namespace: missing/,
      'bad_input',
    ],
    [sent('START', 0, { inputs: [table('a'.repeat(3_000))] }), /inputs\[0\]\.name: .*2000/, 'too_large'],
    [sent('START', 0, { inputs: many(10_001) }), /inputs: .*10000/, 'too_large'],
    [
      sent('START', 0, { inputs: many(501), outputs: many(500) }),
      /501 inputs times 500 outputs/,
      'too_large',
    ],
    [sent('START', 0, { inputs: [table('a', wide)] }), /bytes, over 5000000/, 'too_large'],
  ])('refuses bad event %#, naming the field and the cause', (value, message, code) => {
    expect(() => readEvent(value)).toThrow(Problem);
    expect(() => readEvent(value)).toThrow(
      expect.objectContaining({ code, message: expect.stringMatching(message) }),
    );
  });
});
