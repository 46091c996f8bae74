/** The answers that are too large to hold whole, and so go out as streams. */
import type { VisibleLineage } from '@/lib/access/gate';
import { streamDerivation } from '@/lib/answers/derivation/derivation';
import { streamImpact } from '@/lib/answers/impact/impact';
import { streamPii } from '@/lib/answers/personal/pii';
import { streamViolations } from '@/lib/answers/policies/violations';
import { parseInput, QUESTIONS, type InputOf, type QuestionName } from '@/lib/answers/shapes/questions';
import { exportDerivation } from './derivation-export';
import { EVIDENCE_EXPORTS } from './evidence-export';
import { type Export, EXPORT_FORMATS, type ExportFormat } from './export-format';
import { exportImpact } from './impact-export';
import { OPENLINEAGE_EXPORT } from './openlineage-export';
import { exportPii } from './pii-export';
import { exportViolations } from './violations-export';

function exportOf<Name extends QuestionName, Stream>(
  name: Name,
  open: (lineage: VisibleLineage, input: InputOf<Name>) => Promise<Stream>,
  write: (stream: Stream, format: ExportFormat) => AsyncIterable<string>,
): Export {
  return {
    formats: EXPORT_FORMATS,
    stream: async (lineage, input, format) =>
      write(await open(lineage, parseInput(QUESTIONS[name].input, input) as InputOf<Name>), format),
  };
}

export const EXPORTS = {
  impact: exportOf('impact', streamImpact, exportImpact),
  derivation: exportOf('derivation', streamDerivation, exportDerivation),
  ...EVIDENCE_EXPORTS,
  openlineage: OPENLINEAGE_EXPORT,
  pii: exportOf('pii', streamPii, exportPii),
  'pii-violations': exportOf('pii-violations', streamViolations, exportViolations),
};

export type ExportName = keyof typeof EXPORTS;

export const isExported = (name: string): name is ExportName => name in EXPORTS;
