import type { Facts } from '@/lib/model/facts';

/** The edges that some facts state into what has `word` in its name, a line each, without the scheme and model. */
export function flowLines({ writes }: Pick<Facts, 'writes'>, word: string): string[] {
  const short = (name: string) => name.replace(/^(?:powerbi|tableau):\/\/[^/]*\//, '');
  const lines = writes
    .flatMap(({ flows }) => flows)
    .flatMap(({ kind, source, sourceColumn, target, targetColumn, transform }) => {
      if (source === null || !target.includes(word)) return [];
      const from = short(source) + (sourceColumn === null ? '' : `.${sourceColumn}`);
      return targetColumn === null ? `${transform ?? kind} ${from}` : `${targetColumn} ${transform} ${from}`;
    });
  return [...new Set(lines)].sort();
}
