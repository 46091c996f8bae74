import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldSide, type Member } from './picture-folding';

const walks = fc
  .array(fc.record({ count: fc.integer({ min: 1, max: 120 }), schemas: fc.integer({ min: 1, max: 60 }) }), {
    maxLength: 30,
  })
  .map((levels) =>
    levels
      .flatMap(({ count, schemas }, level) =>
        Array.from({ length: count }, (_, index) => ({ depth: level + 1, family: `s${index % schemas}` })),
      )
      .map((member, node): Member => ({ ...member, node, isConsumer: false, columns: 1 })),
  );

test('every member is in exactly one of a bounded number of boxes, and opening a group shows more', () => {
  const property = fc.property(walks, fc.array(fc.nat(), { maxLength: 4 }), (members, clicks) => {
    const open: string[] = [];
    let folded = foldSide(members, open, undefined);
    for (const click of clicks) {
      if (folded.groups.length === 0) break;
      const { id, members: before } = folded.groups[click % folded.groups.length];
      folded = foldSide(members, (open.push(id), open), undefined);
      expect(folded.groups.find((group) => group.id === id)?.members ?? 0).toBeLessThan(before);
    }
    const drawn = [
      ...folded.cards.map((card) => card.node),
      ...folded.groups.flatMap((group) => group.nodes),
    ];
    expect(drawn.sort((a, b) => a - b)).toEqual(members.map((member) => member.node));
    expect(folded.cards.length + folded.groups.length).toBeLessThanOrEqual(33 + 25 * open.length);
  });
  fc.assert(property, { seed: 11 });
});
