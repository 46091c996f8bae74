import type { Command } from 'commander';
import { withBackend } from '@/cli/common/connect';
import { addInputOptions, type CommonOptions } from '@/cli/common/options';
import { print, tell, tellGaps, tellListed } from '@/cli/common/output';
import { addQuestion } from '@/cli/common/question';
import { EDGES, parseInput, QUESTIONS } from '@/lib/answers/shapes/questions';
import type { Trace } from '@/lib/answers/shapes/trace';
import { groupBy } from '@/lib/model/multimap';
import { edgesTable, tableOf } from '@/lib/server/exports/tables/tables';

const SHOWN = 5;

function tellAround({ summary, nodes, matched, cycle, consumers, processes, data, gaps }: Trace): void {
  tell(summary);
  tellListed(nodes.length, matched);
  if (cycle) tell('It lies on a cycle.');
  for (const [heading, refs] of Object.entries({ 'Read by': consumers, Processes: processes })) {
    // Labels repeat: every view has a "View definition".
    const labels = Array.from(
      groupBy(refs, (ref) => ref.label),
      ([label, { length }]) => (length > 1 ? `${label} (${length})` : label),
    );
    const more = labels.length > SHOWN ? ', and more (see --format json)' : '';
    if (labels.length > 0) tell(`${heading}: ${labels.slice(0, SHOWN).join(', ')}${more}`);
  }
  if (data.newest_event) tell(`Newest lineage: ${data.newest_event}`);
  tellGaps(gaps);
}

export function addQuestionCommands(program: Command): void {
  const common = (): CommonOptions => program.opts<CommonOptions>();

  addQuestion(
    program.command('trace'),
    { ...QUESTIONS.trace, argument: '<name>' },
    async (backend, input, format) => {
      const answer = await backend.ask('trace', input);
      await print(format, tableOf('trace', answer), answer);
      if (format !== 'json') tellAround(answer);
    },
  );

  addQuestion(program.command('edges'), EDGES, async (backend, input, format) => {
    await print(format, edgesTable(backend.edges(input)));
  });

  addInputOptions(program.command('search'), QUESTIONS.search.input, 'q')
    .description(QUESTIONS.search.about)
    .argument('<words...>', QUESTIONS.search.input.shape.q.description)
    .action((words: string[], options: object) => {
      const input = parseInput(QUESTIONS.search.input, { ...options, q: words.join(' ') });
      return withBackend(common(), 'read', async (backend) => {
        const answer = await backend.ask('search', input);
        await print(common().format, tableOf('search', answer), answer);
        if (answer.corrected) tell(`Nothing holds those words, so these are for "${answer.corrected}".`);
        if (answer.more) tell('There are more: add a word, or raise --limit.');
        if (answer.store_empty) tell('The store is empty. Import or sync first.');
        else if (answer.results.length === 0) tell('Nothing holds all of those words.');
      });
    });
}
