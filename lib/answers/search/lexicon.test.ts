import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunksOf } from '@/lib/model/chunks';
import { foldCase } from '@/lib/model/names';
import { runs } from '@/test/properties/settings';
import { Lexicon } from './lexicon';
import { TextIndex } from './text-index';

const textOf = (units: string[], maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength });

test('any text reads back as it was', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.string(), (text, column) => {
      const lexicon = new Lexicon();
      const packed = lexicon.pack([{ column, text }]);
      expect(lexicon.read(packed, 0)).toEqual({ column, text });
    }),
    runs(200),
  );
});

test('a passage is found if each word begins a word of it, or is in its column’s or node’s name', () => {
  const phrase = fc.array(textOf(['a', 'B', 'aab'], 2), { minLength: 1, maxLength: 5 });
  const text = fc
    .tuple(phrase, fc.array(fc.constantFrom(' ', '_'), { minLength: 5 }))
    .map(([words, between]) => words.map((word, index) => word + between[index]).join(''));
  const passages = fc.array(fc.record({ column: fc.constantFrom('', 'xab', 'y'), text }));
  const word = phrase.map((parts) => foldCase(parts.slice(0, 2).join('_')));
  const query = fc.array(word, { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(passages, query, fc.nat(1), fc.nat(200), (all, words, named, apart) => {
      const lexicon = new Lexicon();
      const index = new TextIndex(lexicon);
      // The blank ones put the others far apart.
      const blank = lexicon.pack(Array(apart).fill({ column: '', text: '' }));
      for (const some of chunksOf(all, 2))
        for (const passages of [lexicon.pack(some), blank]) index.add({ node: 0, passages });
      const finder = lexicon.finder(words);
      const met: object[] = [];
      index.forEachCandidate(
        finder,
        () => named,
        ({ passages }, positions) => {
          for (const at of positions)
            if (finder.closenessOf(passages, at, named) !== undefined) met.push(lexicon.read(passages, at));
        },
      );
      const begins = (word: string, text: string) => new RegExp(`(?<![ab])${word}`, 'i').test(text);
      expect(met).toEqual(
        all.filter(
          ({ column, text }) =>
            words.some((word) => begins(word, text)) &&
            words.every((word, place) => place < named || begins(word, text) || column.includes(word)),
        ),
      );
    }),
    runs(300),
  );
});
