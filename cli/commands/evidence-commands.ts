import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { print, printPieces, tell } from '@/cli/common/output';
import { EVIDENCE_QUESTIONS, type EvidenceName } from '@/lib/answers/shapes/personal-evidence';
import { parseInput } from '@/lib/answers/shapes/questions';
import { aboutLines } from '@/lib/server/exports/sealed';
import { evidenceTable } from '@/lib/server/exports/tables/evidence';

const TERMINAL_COLUMNS = {
  'pii-record': ['dataset', 'owner', 'classes', 'purpose', 'legal_basis', 'not_stated'],
  'pii-erasure': ['step', 'dataset', 'column', 'relation', 'hashed', 'cycle', 'owner'],
  'pii-readers': ['dataset', 'user', 'label', 'certainty', 'columns', 'days', 'first', 'last'],
};

function answer(name: EvidenceName, options: object, common: CommonOptions): Promise<void> {
  const input = parseInput(EVIDENCE_QUESTIONS[name].input, options);
  return withBackend(common, 'read', async (backend) => {
    if (common.format !== 'table') return printPieces(backend.export(name, input, common.format));
    if (name === 'pii-tags') return printPieces(backend.export(name, input, 'sql'));
    const found = await backend.ask(name, input);
    await print('table', { ...evidenceTable(name, [found.rows]), columns: TERMINAL_COLUMNS[name] });
    aboutLines(found).forEach((line) => tell(line));
    tell('For a file with every field and a hash, add --format csv.');
  });
}

export function addEvidenceCommands(pii: Command, program: Command): void {
  for (const name of Object.keys(EVIDENCE_QUESTIONS) as EvidenceName[]) {
    const { about, input } = EVIDENCE_QUESTIONS[name];
    const takesName = name === 'pii-erasure';
    const command = addInputOptions(
      pii.command(name.replace('pii-', '')),
      input,
      ...(takesName ? ['node'] : []),
    ).description(about);
    if (takesName) command.argument('<name>', input.shape.node.description);
    command.action(() => {
      const options = { ...command.opts(), ...(takesName && { node: command.args[0] }) };
      return answer(name, options, program.opts<CommonOptions>());
    });
  }
}
