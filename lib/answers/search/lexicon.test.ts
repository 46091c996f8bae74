import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldCase } from '@/lib/model/names';
import { runs } from '@/test/properties/settings';
import { Lexicon } from './lexicon';
import { afterSignature } from './signature';

const textOf = (units: string[], maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength });

test('any text reads back as it was', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.string(), (text, column) => {
      const lexicon = new Lexicon();
      const packed = lexicon.pack([{ column, text }]);
      expect(lexicon.read(packed, afterSignature(packed))).toEqual({ column, text });
    }),
    runs(200),
  );
});

test('a passage is found if each word begins a word of it, or is in its column’s name', () => {
  const phrase = fc.array(textOf(['a', 'B', 'aab'], 2), { minLength: 1, maxLength: 5 });
  const text = fc
    .tuple(phrase, fc.array(fc.constantFrom(' ', '_'), { minLength: 5 }))
    .map(([words, between]) => words.map((word, index) => word + between[index]).join(''));
  const passages = fc.array(fc.record({ column: fc.constantFrom('', 'xab', 'y'), text }));
  const word = phrase.map((parts) => foldCase(parts.slice(0, 2).join('_')));
  fc.assert(
    fc.property(passages, fc.array(word, { minLength: 1, maxLength: 3 }), (all, words) => {
      const lexicon = new Lexicon();
      const packed = lexicon.pack(all);
      const met: object[] = [];
      lexicon.finder(words)(packed, 0, (position) => met.push(lexicon.read(packed, position)));
      const begins = (word: string, text: string) => new RegExp(`(?<![ab])${word}`, 'i').test(text);
      expect(met).toEqual(
        all.filter(
          ({ column, text }) =>
            words.some((word) => begins(word, text)) &&
            words.every((word) => begins(word, text) || column.includes(word)),
        ),
      );
    }),
    runs(300),
  );
});
