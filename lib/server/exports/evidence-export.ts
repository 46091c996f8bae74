import type { VisibleLineage } from '@/lib/access/gate';
import type { Dossier } from '@/lib/answers/personal/evidence/dossier';
import { erasure } from '@/lib/answers/personal/evidence/erasure';
import { readers } from '@/lib/answers/personal/evidence/readers';
import { record } from '@/lib/answers/personal/evidence/record';
import { sqlComment } from '@/lib/answers/personal/evidence/tag-statement';
import { tags } from '@/lib/answers/personal/evidence/tags';
import type { EvidenceName, TagRow } from '@/lib/answers/shapes/personal-evidence';
import { parseInput, QUESTIONS, type InputOf } from '@/lib/answers/shapes/questions';
import { formatName } from '@/lib/model/names';
import { type Export, EXPORT_FORMATS } from './export-format';
import { sealedCsv, sealedJson, sealedMarkdown, sealedSql } from './sealed';
import { evidenceTable, type RowOf } from './tables/evidence';

function tagLines({ dataset, column, statement, caution }: TagRow): string {
  if (caution === null) return `${statement}\n`;
  return sqlComment(`${formatName(dataset, column)}: ${caution}`) + (statement ? sqlComment(statement) : '');
}

function* tagScript(pages: Iterable<TagRow[]>): Iterable<string> {
  for (const rows of pages) yield rows.map(tagLines).join('');
}

function exportOf<Name extends EvidenceName>(
  name: Name,
  open: (lineage: VisibleLineage, input: InputOf<Name>) => Promise<Dossier<RowOf<Name>>>,
  asScript?: (pages: Iterable<RowOf<Name>[]>) => Iterable<string>,
): Export {
  const stream: Export['stream'] = async (lineage, input, format) => {
    const dossier = await open(lineage, parseInput(QUESTIONS[name].input, input) as InputOf<Name>);
    const { head, pages } = dossier;
    if (format === 'json') return sealedJson(dossier);
    if (format === 'sql' && asScript) return sealedSql(head, asScript(pages));
    return (format === 'csv' ? sealedCsv : sealedMarkdown)(head, evidenceTable(name, pages));
  };
  return { formats: asScript ? [...EXPORT_FORMATS, 'sql'] : EXPORT_FORMATS, isSealed: true, stream };
}

export const EVIDENCE_EXPORTS = {
  'pii-record': exportOf('pii-record', record),
  'pii-erasure': exportOf('pii-erasure', erasure),
  'pii-readers': exportOf('pii-readers', readers),
  'pii-tags': exportOf('pii-tags', tags, tagScript),
};
