import { SaxesParser } from 'saxes';
import { Problem } from '@/lib/model/errors';

const MAX_DEPTH = 256;
const MAX_CHARACTERS = 256 * 2 ** 20;
const MAX_ELEMENTS = 2_000_000;

export interface XmlElement {
  /** With its prefix. */
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  /** Its own text and CDATA, without that of its children. */
  text: string;
  line: number;
}

function tooLarge(what: string): Problem {
  return new Problem('too_large', `its XML ${what}.`);
}

/** XML 1.0 or 1.1. No entity is defined or fetched. `skips` leaves out an element with all that it holds. */
export async function readXml(
  text: AsyncIterable<string> | Iterable<string>,
  skips: (name: string) => boolean = () => false,
): Promise<XmlElement> {
  const parser = new SaxesParser();
  const top: XmlElement = { name: '', attributes: {}, children: [], text: '', line: 0 };
  const open: (XmlElement | undefined)[] = [top];
  let [characters, elements] = [0, 0];
  const addText = (more: string): void => {
    const element = open.at(-1);
    if (element) element.text += more;
  };
  parser.on('opentag', ({ name, attributes }) => {
    const parent = skips(name) ? undefined : open.at(-1);
    const element = parent && { name, attributes, children: [], text: '', line: parser.line };
    if (open.push(element) > MAX_DEPTH) throw tooLarge(`nests over ${MAX_DEPTH} deep`);
    if (!element) return;
    parent.children.push(element);
    if (++elements > MAX_ELEMENTS) throw tooLarge(`has over ${MAX_ELEMENTS} elements`);
  });
  parser.on('closetag', () => open.pop());
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('error', (error) => {
    throw new Error(`it is not well-formed XML, at ${error.message}`, { cause: error });
  });
  for await (const piece of text) {
    if ((characters += piece.length) > MAX_CHARACTERS)
      throw tooLarge(`has over ${MAX_CHARACTERS} characters`);
    parser.write(piece);
  }
  parser.close();
  if (top.children.length === 0) throw new Error('its XML holds nothing.');
  return top.children[0];
}

export function childrenNamed({ children }: XmlElement, name: string): XmlElement[] {
  return children.filter((child) => child.name === name);
}

/** In the order of the document. */
export function* descendantsOf({ children }: XmlElement): Generator<XmlElement> {
  for (const child of children) {
    yield child;
    yield* descendantsOf(child);
  }
}
