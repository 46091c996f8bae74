import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runs } from '@/test/properties/settings';
import { Links, type LinkKind } from './links';
import type { Nodes } from './nodes';
import { ShownSpans } from './shown-spans';
import { Spans } from './spans';
import { Timeline } from './timeline';

const [DATASETS, PROCESSES, LINKS, TIMES] = [3, 2, 12, 8];
const KINDS: LinkKind[] = ['direct', 'table', 'read', 'unexplained'];

const nodes = {
  size: DATASETS + PROCESSES,
  canonical: Int32Array.from({ length: DATASETS + PROCESSES }, (_, id) => id),
  kind: (id: number) => (id < DATASETS ? 'table' : 'job'),
} as Nodes;

const dataset = fc.nat(DATASETS - 1);
const link = fc.record({ source_id: dataset, target_id: dataset, kind: fc.constantFrom(...KINDS) });
const span = fc
  .tuple(fc.nat(LINKS - 1), fc.nat(PROCESSES - 1), fc.nat(TIMES), fc.nat(TIMES))
  .map(([link_id, process, from, length]) => ({
    scope_id: 0,
    link_id,
    process_id: DATASETS + process,
    valid_from: from,
    valid_to: from + 1 + length,
  }));

test('what shows at a time does not depend on the times asked about before', () => {
  const property = fc.property(
    fc.array(link, { minLength: LINKS, maxLength: LINKS }),
    fc.array(span, { maxLength: 20, size: 'max' }),
    fc.array(fc.nat(2 * TIMES), { minLength: 6 }),
    (links, spans, times) => {
      const timeline = new Timeline();
      timeline.links = new Links().with(
        links.map((each, id) => ({ ...each, id, has_columns: each.kind === 'direct', through_view: false })),
      );
      const isUnexplained = ({ link_id }: { link_id: number }) => links[link_id].kind === 'unexplained';
      timeline.unexplained = new Spans().changed([], spans.filter(isUnexplained));
      timeline.spans = new Spans().changed(
        [],
        spans.filter((each) => !isUnexplained(each)),
      );
      const used = new ShownSpans(nodes, timeline);
      expect(times.map((at) => used.at(at))).toEqual(
        times.map((at) => new ShownSpans(nodes, timeline).at(at)),
      );
    },
  );
  fc.assert(property, runs(100));
});
