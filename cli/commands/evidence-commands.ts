import type { Command } from 'commander';
import { print, printPieces, tell } from '@/cli/common/output';
import { addQuestion } from '@/cli/common/question';
import { EVIDENCE_QUESTIONS, type EvidenceName } from '@/lib/answers/shapes/personal-evidence';
import { aboutLines } from '@/lib/server/exports/sealed';
import { evidenceTable } from '@/lib/server/exports/tables/evidence';

const TERMINAL_COLUMNS = {
  'pii-record': ['dataset', 'owner', 'classes', 'purpose', 'legal_basis', 'not_stated'],
  'pii-erasure': ['step', 'dataset', 'column', 'relation', 'hashed', 'cycle', 'owner'],
  'pii-readers': ['dataset', 'user', 'label', 'certainty', 'columns', 'days', 'first', 'last'],
};

export function addEvidenceCommands(pii: Command): void {
  for (const name of Object.keys(EVIDENCE_QUESTIONS) as EvidenceName[]) {
    const argument = name === 'pii-erasure' ? '<name>' : undefined;
    const command = pii.command(name.replace('pii-', ''));
    addQuestion(command, { ...EVIDENCE_QUESTIONS[name], argument }, async (backend, input, format) => {
      if (format !== 'table') return printPieces(backend.export(name, input, format));
      if (name === 'pii-tags') return printPieces(backend.export(name, input, 'sql'));
      const found = await backend.ask(name, input);
      await print('table', { ...evidenceTable(name, [found.rows]), columns: TERMINAL_COLUMNS[name] });
      aboutLines(found).forEach((line) => tell(line));
      tell('For a file with every field and a hash, add --format csv.');
    });
  }
}
