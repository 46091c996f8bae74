import type { AuditLog, Changed } from '@/lib/access/audit-log';
import type { Gate } from '@/lib/access/gate';
import type { Viewer } from '@/lib/access/viewer';
import { asking, type Asking } from '@/lib/answers/asking';
import { asCode } from '@/lib/answers/describe';
import { datasetScope, decidable } from '@/lib/answers/personal/decidable';
import {
  STATEMENTS,
  type Choice,
  type Decided,
  type DecideInput,
  type PurposeInput,
} from '@/lib/answers/shapes/stewards';
import type { Lineage } from '@/lib/graph/lineage';
import { appendEntries, type NewEntry } from '@/lib/graph/personal/decision-log';
import { subjectFinder } from '@/lib/graph/personal/decisions';
import { fingerprintsOf } from '@/lib/graph/personal/fingerprints';
import { Problem } from '@/lib/model/errors';
import { counted, inWords } from '@/lib/model/wording';
import { pack } from '@/lib/store/packed';

function summaryOf(verdict: Choice, names: string[], tagged: number): string {
  const what = names.length === 1 ? asCode(names[0]) : counted(names.length, 'column');
  const done =
    verdict === 'withdraw'
      ? `Withdrew the decision on ${what}.`
      : `Recorded ${what} as ${verdict.replace('_', ' ')}.`;
  return tagged === 0 ? done : `${done} Left out ${counted(tagged, 'tagged column')}.`;
}

/** Records what stewards say. The desk has checked their role; names pass the gate, so they reach only what they see. */
export class Stewardship {
  constructor(
    private readonly audit: AuditLog,
    private readonly graph: () => Promise<{ lineage: Lineage; gate: Gate }>,
  ) {}

  private async present(viewer: Viewer): Promise<{ lineage: Lineage; question: Asking }> {
    const { lineage, gate } = await this.graph();
    // Another instance may have written since this one last looked.
    await lineage.refresh();
    return { lineage, question: await asking(gate.open(viewer), undefined) };
  }

  private async record(viewer: Viewer, audited: Changed[], entries: NewEntry[]): Promise<void> {
    const { lineage } = await this.graph();
    const write = (): Promise<void> =>
      lineage.store.write((batch) => appendEntries(batch, entries, Date.now()));
    await this.audit.recordChanges(viewer, 'decide', audited, write);
    await lineage.refresh();
  }

  async decide(viewer: Viewer, input: DecideInput): Promise<Decided> {
    const { verdict, reason } = input;
    const { lineage, question } = await this.present(viewer);
    const { chosen, tagged } = await decidable(question, input);

    const columns = chosen.map(({ node, column }) => ({ node_id: node, column_name: column.name }));
    const subjects = columns.map(subjectFinder(lineage));
    const fingerprints = await fingerprintsOf(
      lineage,
      subjects,
      question.moment,
      question.at,
      lineage.store.engine,
    );
    const said = { verdict, reason, actor: viewer.name };
    const entries = columns.map((column, place) => ({
      ...column,
      ...said,
      value: pack([chosen[place].classes]),
      fingerprint: JSON.stringify(fingerprints[place]),
    }));
    const decided = chosen.map(({ name }) => name);
    const audited = chosen.map(({ name, classes }) => ({
      subject: name,
      detail: `${[verdict, ...classes].join(' ')}: ${reason}`,
    }));
    await this.record(viewer, audited, entries);
    return { summary: summaryOf(verdict, decided, tagged.length), decided, tagged };
  }

  async statePurpose(viewer: Viewer, input: PurposeInput): Promise<{ summary: string }> {
    const { question } = await this.present(viewer);
    const { node, column, name } = await datasetScope(question, input.dataset);
    if (column)
      throw new Problem('bad_input', `${name} is a column. A purpose is stated for a whole dataset.`);
    const entries = STATEMENTS.flatMap((verdict) => {
      const value = input[verdict];
      return value === undefined
        ? []
        : { node_id: node, column_name: null, verdict, value, reason: '', actor: viewer.name };
    });
    const detail = entries.map(({ verdict, value }) => `${verdict}: ${value || '(taken back)'}`).join('; ');
    await this.record(viewer, [{ subject: name, detail }], entries);
    const what = inWords.format(
      entries.map(({ verdict, value }) => `${value ? 'the' : 'no'} ${verdict.replace('_', ' ')}`),
    );
    return { summary: `Recorded ${what} for ${asCode(name)}.` };
  }
}
