import type { VisibleLineage } from '@/lib/access/gate';
import { asking } from '@/lib/answers/asking';
import { unknownClassGaps } from '@/lib/answers/personal/classes';
import { findingsOf } from '@/lib/answers/personal/findings';
import { select } from '@/lib/answers/personal/selection';
import type { TagRow, TagsInput } from '@/lib/answers/shapes/personal-evidence';
import { isCatalogName, isPlaceholder } from '@/lib/model/names';
import type { Status } from '@/lib/model/personal';
import { counted } from '@/lib/model/wording';
import { countOf, dossierOf, scopeInWords, type Dossier, type Part } from './dossier';
import { tagStatement } from './tag-statement';

const METHOD = [
  'For review: Headwater never runs these. Each needs APPLY TAG on its table, and ASSIGN on a governed tag. A tag may bring a masking policy into effect.',
  'Only inherited classes are tagged: not residual, possible or protected ones. A statement replaces the value of a `pii` tag that the column has.',
];
const UNQUOTABLE =
  'Tag it by hand: its name holds a control character or a variable, which no quoting makes safe.';

const takesTags = (key: string): boolean =>
  isCatalogName(key) && key.split('.').length === 3 && !key.startsWith('hive_metastore.');

/** The statements that would turn inherited columns into tagged ones. */
export async function tags(viewed: VisibleLineage, input: TagsInput): Promise<Dossier<TagRow>> {
  const question = await asking(viewed, input.at);
  const { nodes } = question.lineage;
  const [selection, everyClass] = await Promise.all([
    select(question, { class: input.class, node: input.node }),
    findingsOf(question),
  ]);
  const { findings } = selection;
  const classesWith = (byClass: Record<string, Status>, status: Status): string[] =>
    Object.keys(byClass)
      .filter((name) => byClass[name] === status)
      .sort();
  // A column that is tagged with one class may inherit another.
  const inherits = (holder: number): boolean =>
    findings.status(holder) === 'inherited' ||
    (findings.status(holder) === 'tagged' && classesWith(findings.byClass(holder), 'inherited').length > 0);

  function rowOf(node: number, holder: number, column: string): TagRow {
    const classes = classesWith(findings.byClass(holder), 'inherited');
    const kept = classesWith(everyClass.byClass(holder), 'tagged');
    const statement = tagStatement(nodes.kind(node), nodes.spelling(node), column, [...kept, ...classes]);
    const abroad = nodes.metastoreAbroad(node);
    const caution = statement === null ? UNQUOTABLE : abroad ? `Run it in the metastore ${abroad}.` : null;
    return { dataset: nodes.name(node), column, classes, owner: findings.ownerOf(node), statement, caution };
  }

  let elsewhere = 0;
  const parts = selection.datasets.map(({ node }): Part<TagRow> => {
    const inherited = selection.holdersIn(node).filter(inherits);
    const taggable = (takesTags(nodes.key(node)) ? inherited : []).filter((holder) => {
      const column = findings.columnOf(holder);
      return column !== null && !isPlaceholder(column);
    });
    elsewhere += inherited.length - taggable.length;
    const rows = (): TagRow[] =>
      taggable.map((holder) => rowOf(node, holder, findings.columnOf(holder) ?? ''));
    return { count: taggable.length, rows };
  });
  const summary =
    `${counted(countOf(parts), 'column')} to tag, as inheriting ${scopeInWords(input)}.` +
    (elsewhere > 0 ? ` Inherited where Unity Catalog cannot tag, as in a file or topic: ${elsewhere}.` : '');
  const gaps = [...(await unknownClassGaps(findings)), ...findings.gaps()];
  const words = { title: 'Tags for inherited columns', summary, method: METHOD, gaps };
  return dossierOf(question, words, parts, input);
}
