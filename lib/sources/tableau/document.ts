/** Tableau's XML, and the bracketed names in it. */
import { descendantsOf, readXml, type XmlElement } from '@/lib/sources/files/xml';

/** What a newer feature changes is written twice: for versions with it, and for those without. */
const FEATURE = /^_\.fcp\.\w+\.true\.\.\./;
const WITHOUT_FEATURE = /^_\.fcp\.\w+\.false\.\.\./;
const UNUSED = new Set(['thumbnails', 'windows', 'style', 'aliases', 'members', 'external', 'attributes']);
const PART = String.raw`\[[^\]]*(?:\]\][^\]]*)*\]?`;

/** `[a]` or `[a].[b]`. One that is not closed takes the rest of the text. */
export const BRACKETED = `${PART}(?:\\.${PART})*`;

export async function readDocument(text: AsyncIterable<string>): Promise<XmlElement> {
  const root = await readXml(text, (name) => UNUSED.has(name) || WITHOUT_FEATURE.test(name));
  for (const element of descendantsOf(root)) {
    element.name = element.name.replace(FEATURE, '');
    for (const [key, value] of Object.entries(element.attributes))
      if (FEATURE.test(key)) element.attributes[key.replace(FEATURE, '')] = value;
  }
  return root;
}

/** The elements at the end of a path of names. */
export function below(element: XmlElement | undefined, ...path: string[]): XmlElement[] {
  return path.reduce(
    (found, name) => found.flatMap(({ children }) => children.filter((child) => child.name === name)),
    element ? [element] : [],
  );
}

export const anywhereIn = (element: XmlElement, name: string): XmlElement[] =>
  [...descendantsOf(element)].filter((each) => each.name === name);

export function partsOf(name = ''): string[] {
  if (!name.startsWith('[')) return name === '' ? [] : [name];
  return (name.match(new RegExp(PART, 'g')) ?? []).map((part) =>
    part.slice(1).replace(/\]$/, '').replaceAll(']]', ']'),
  );
}

export const namesIn = (text = ''): string[][] => (text.match(new RegExp(BRACKETED, 'g')) ?? []).map(partsOf);
