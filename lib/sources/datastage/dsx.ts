/** The text form of an export: `BEGIN` and `END` blocks of `Key "value"` lines. */
import { addTo } from '@/lib/model/multimap';
import { textOf, type TextFile } from '@/lib/sources/files/text';
import { lineEndOf, MARKER, sectionsOf, type Section } from './dsx-sections';
import {
  modifiedOf,
  newRecord,
  parameterSets,
  unescaped,
  type Asset,
  type DsRecord,
  type Fields,
} from './records';

const SECTIONS = new Set(['HEADER', 'DSJOB', 'DSSHAREDCONTAINER', 'DSPARAMETERSETS']);
const UTF_8_MARK = Buffer.from('\ufeff');
/** DataStage's names for encodings, where they are not the standard's. */
const ENCODINGS = new Map([
  ['ENGLISH', 'windows-1252'],
  ['CP874', 'windows-874'],
  ['CP932', 'shift_jis'],
  ['CP936', 'gbk'],
  ['CP949', 'euc-kr'],
  ['CP950', 'big5'],
  ['CP65001', 'utf-8'],
]);

interface Parsed {
  /** The section's own fields. */
  fields: Fields;
  records: DsRecord[];
}

/** No message quotes a line, since it may hold a password. */
function parse(text: string, firstLine: number): Parsed {
  const parsed: Parsed = { fields: new Map(), records: [] };
  const lines = text.split(lineEndOf(text));
  let record: DsRecord | undefined;
  let subrecord: Fields | undefined;
  let collection = '';
  for (let place = 0; place < lines.length; place++) {
    const line = lines[place].trim();
    const space = line.indexOf(' ');
    const key = line.slice(0, space);
    let value: string;
    if (line[space + 1] === '"' && line.length > space + 2 && line.endsWith('"')) {
      value = unescaped(line.slice(space + 2, -1));
    } else if (line.endsWith(MARKER)) {
      const first = place + 1;
      do place++;
      while (place < lines.length && lines[place].trim() !== MARKER);
      value = key === 'OrchestrateCode' ? '' : lines.slice(first, place).join('\n').replaceAll('\r', '');
    } else {
      if (line === 'BEGIN DSSUBRECORD' && record && !subrecord)
        addTo(record.collections, collection, (subrecord = new Map()));
      else if (line === 'END DSSUBRECORD' && subrecord) subrecord = undefined;
      else if (line === 'BEGIN DSRECORD' && !record) parsed.records.push((record = newRecord()));
      else if (line === 'END DSRECORD' && record && !subrecord) record = undefined;
      else if (line !== '' && !line.startsWith('COMMENT'))
        throw new Error(
          `line ${firstLine + place} is damaged: it is neither a field nor a BEGIN or END in its place.`,
        );
      continue;
    }
    (subrecord ?? record?.fields ?? parsed.fields).set(key, value);
    if (!subrecord) collection = key;
  }
  if (record) throw new Error(`a record before line ${firstLine + lines.length - 1} has no END DSRECORD.`);
  return parsed;
}

function decoderFor(characterSet = 'ENGLISH'): TextDecoder {
  try {
    return new TextDecoder(ENCODINGS.get(characterSet.toUpperCase()) ?? characterSet, { fatal: true });
  } catch {
    throw new Error(
      `its CharacterSet, ${JSON.stringify(characterSet.slice(0, 40))}, is not a known encoding.`,
    );
  }
}

function decode(raw: string, decoder: TextDecoder, { type, line }: Section): string {
  try {
    // Only as a stream does Node read windows-1252 as more than Latin-1.
    return decoder.decode(Buffer.from(raw, 'latin1'), { stream: true }) + decoder.decode();
  } catch {
    throw new Error(
      `some bytes of the ${type} on line ${line} are not ${decoder.encoding}, as the file says they are.`,
    );
  }
}

function designIn(section: Section, project: string, decoder: TextDecoder): Asset {
  const { type, line, pieces } = section;
  const read = (raw: string): Parsed => parse(decode(raw, decoder, section), line);
  const firstRecord = pieces.findIndex((piece) => piece.includes('BEGIN DSRECORD'));
  const [head] = (firstRecord < 0 ? pieces : pieces.slice(0, firstRecord + 1))
    .join('')
    .split('BEGIN DSRECORD', 1);
  const { fields } = read(head);
  const name = fields.get('Identifier');
  if (!name) throw new Error(`the ${type} on line ${line} has no Identifier.`);
  const isSequence = pieces.some((piece) => piece.includes('OLEType "CJS'));
  const kind = type === 'DSSHAREDCONTAINER' ? 'container' : isSequence ? 'sequence' : 'job';
  return { kind, project, name, modified: modifiedOf(fields), records: () => read(pieces.join('')).records };
}

export async function* assetsInDsx(file: TextFile, bytes: AsyncIterable<Buffer>): AsyncGenerator<Asset> {
  // An editor that saves the file again leaves the header as it was, so a byte-order mark counts first.
  let isMarked = file.encoding !== 'utf-8';
  async function* chunks(): AsyncGenerator<Buffer> {
    if (isMarked) {
      for await (const text of textOf(file)) yield Buffer.from(text);
      return;
    }
    let isFirst = true;
    for await (const chunk of bytes) {
      const hasMark: boolean = isFirst && chunk.subarray(0, UTF_8_MARK.length).equals(UTF_8_MARK);
      [isMarked, isFirst] = [isMarked || hasMark, false];
      yield hasMark ? chunk.subarray(UTF_8_MARK.length) : chunk;
    }
  }

  let [project, decoder] = ['', decoderFor()];
  for await (const section of sectionsOf(chunks(), SECTIONS)) {
    const { type, line, pieces } = section;
    const read = (): Parsed => parse(decode(pieces.join(''), decoder, section), line);
    if (type === 'HEADER') {
      decoder = decoderFor(isMarked ? 'utf-8' : /CharacterSet "([^"]+)"/.exec(pieces.join(''))?.[1]);
      project = read().fields.get('ToolInstanceID') ?? '';
    } else if (type === 'DSPARAMETERSETS') yield* parameterSets(project, read().records);
    else yield designIn(section, project, decoder);
  }
}
