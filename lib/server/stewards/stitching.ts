import type { AuditLog } from '@/lib/access/audit-log';
import type { Gate } from '@/lib/access/gate';
import { joinOf, losersOf, type Grant, type Join } from '@/lib/access/losses';
import type { Viewer } from '@/lib/access/viewer';
import { asking, type Asking } from '@/lib/answers/asking';
import { asCode } from '@/lib/answers/describe';
import type {
  AddRuleInput,
  DismissInput,
  Done,
  MergeInput,
  ProposedRule,
  RulePreview,
  UnmergeInput,
  WithdrawRuleInput,
} from '@/lib/answers/shapes/stitching';
import { chosenDismissal, chosenMerge, chosenRule, chosenUndoing } from '@/lib/answers/stitching/choices';
import { joinCounts } from '@/lib/answers/stitching/history';
import { contentOf, stitchLog, subjectOf } from '@/lib/answers/stitching/log';
import { previewOf } from '@/lib/answers/stitching/preview';
import type { Lineage } from '@/lib/graph/lineage';
import { Problem } from '@/lib/model/errors';
import { noFacts, type Alias } from '@/lib/model/facts';
import { nodeKey } from '@/lib/model/names';
import { may } from '@/lib/model/rights';
import { MAX_RULES, renameText, type Choice, type Stitch } from '@/lib/model/stitch';
import { pause } from '@/lib/model/turns';
import { counted, inWords } from '@/lib/model/wording';
import type { Transaction } from '@/lib/store/store';
import { fold } from '@/lib/sync/fold';
import { STITCH_COLUMNS, stitchRow } from '@/lib/sync/stitch-rows';

const LOSERS_NAMED = 5;

function lossInWords(losers: string[], { kind, name, sameAs }: Join): string {
  const more = losers.length > LOSERS_NAMED ? [counted(losers.length - LOSERS_NAMED, 'other')] : [];
  const who = inWords.format([...losers.slice(0, LOSERS_NAMED), ...more]);
  return `This ${kind === 'rule' ? 'could' : 'would'} hide ${name} from ${who}, whose prefixes do not cover ${sameAs}.`;
}

/** `command` is the one whose `--hide` goes on. */
function requireNoLoss(viewer: Viewer, losers: string[], join: Join, command = `stitch ${join.kind}`): void {
  if (losers.length === 0) return;
  const cause = may(viewer, 'administer')
    ? `${lossInWords(losers, join)} Grant them that, or go on with hide (headwater ${command} --hide).`
    : `Some who are granted ${join.name} would lose it, since they are not granted ${join.sameAs}. This merge takes an admin.`;
  throw new Problem('forbidden', cause);
}

/** A dismissal changes no graph, so it needs no fold. */
async function store(batch: Transaction, stitch: Stitch): Promise<void> {
  if (stitch.kind !== 'dismissal') await fold(batch, { facts: { ...noFacts(), stitches: [stitch] } });
  else
    await batch.append('stitch', { ...STITCH_COLUMNS, version: 'bigint' }, [
      { ...stitchRow(stitch), version: batch.version },
    ]);
}

/** Records alias rules, merges and dismissals. The desk has checked the caller's role. */
export class Stitching {
  constructor(
    private readonly audit: AuditLog,
    private readonly graph: () => Promise<{ lineage: Lineage; gate: Gate }>,
    private readonly grants: () => Promise<Grant[]>,
  ) {}

  private async present(viewer: Viewer): Promise<Asking> {
    const { lineage, gate } = await this.graph();
    // Another instance may have written since this one last looked.
    await lineage.refresh();
    return asking(gate.open(viewer), undefined);
  }

  /** Refuses what would take a name from those granted it, or pass the limit on rules. */
  private async admit(question: Asking, choices: Choice[], hide: boolean, command?: string): Promise<void> {
    const { viewer, head } = question.lineage;
    if (hide && !may(viewer, 'administer'))
      throw new Problem('forbidden', 'It takes an admin to hide a name from those granted it.');
    const standing = (await stitchLog(question)).filter((entry) => entry.isStanding);
    const said = new Map(standing.map((entry) => [subjectOf(entry), contentOf(entry)]));
    const changed = choices.filter((each) => each.stands && said.get(subjectOf(each)) !== contentOf(each));
    const rules = new Set([...standing, ...changed].filter(({ kind }) => kind === 'rule').map(subjectOf));
    if (rules.size > MAX_RULES) throw new Problem('too_large', `At most ${MAX_RULES} alias rules can stand.`);

    const grants = hide || changed.length === 0 ? [] : await this.grants();
    for (const choice of changed)
      requireNoLoss(viewer, losersOf(grants, choice, head.home_metastore ?? ''), choice, command);
  }

  private async record(
    question: Asking,
    choice: Choice,
    reason: string,
    joining?: { hide: boolean },
  ): Promise<void> {
    const { viewer } = question.lineage;
    const { lineage } = await this.graph();
    // An import may have been dated ahead, or another instance's clock may be.
    const earlier = (await stitchLog(question)).find((entry) => subjectOf(entry) === subjectOf(choice));
    const stitch = {
      ...choice,
      reason,
      actor: viewer.name,
      at: Math.max(Date.now(), earlier?.lastSaid ?? 0),
    };
    const pairs = choice.renames.map(renameText).map(({ from, to }) => `${from}=${to}`);
    const what = [
      choice.stands ? '' : 'undo',
      choice.kind,
      choice.sameAs,
      ...pairs,
      joining?.hide && 'with hide',
    ]
      .filter(Boolean)
      .join(' ');
    const write = async (): Promise<void> => {
      if (joining) await this.admit(question, [choice], joining.hide);
      await lineage.store.write((batch) => store(batch, stitch));
    };
    await this.audit.recordChange(viewer, 'stitch', choice.name, write, `${what}: ${reason}`);
    await lineage.refresh();
  }

  async merge(viewer: Viewer, input: MergeInput): Promise<Done> {
    const question = await this.present(viewer);
    const merge = await chosenMerge(question, input);
    await this.record(question, merge, input.reason, input);
    return { summary: `Merged ${asCode(merge.name)} into ${asCode(merge.sameAs)}.` };
  }

  async unmerge(viewer: Viewer, { name, reason }: UnmergeInput): Promise<Done> {
    const question = await this.present(viewer);
    const undoing = await chosenUndoing(question, 'merge', name);
    await this.record(question, undoing, reason);
    return { summary: `Undid the merge of ${asCode(undoing.name)} into ${asCode(undoing.sameAs)}.` };
  }

  async dismiss(viewer: Viewer, input: DismissInput): Promise<Done> {
    const question = await this.present(viewer);
    const dismissal = await chosenDismissal(question, input);
    const { name, sameAs } = dismissal;
    const stands = (await stitchLog(question)).some(
      (entry) => entry.isStanding && subjectOf(entry) === subjectOf(dismissal),
    );
    if (input.undo && !stands) throw new Problem('unknown_name', `No such dismissal of ${name} stands.`);
    await this.record(question, dismissal, input.reason);
    const said = sameAs ? `${asCode(name)} is not ${asCode(sameAs)}` : `lineage ends at ${asCode(name)}`;
    return { summary: `${input.undo ? 'Took back' : 'Recorded'} that ${said}.` };
  }

  async previewRule(viewer: Viewer, input: ProposedRule): Promise<RulePreview> {
    const rule = chosenRule(input);
    const question = await this.present(viewer);
    const [preview, grants] = await Promise.all([previewOf(question, rule), this.grants()]);
    const losers = losersOf(grants, rule, question.lineage.head.home_metastore ?? '');
    const hides = losers.length > 0;
    return {
      ...preview,
      hides,
      warnings: [...(hides ? [lossInWords(losers, rule)] : []), ...preview.warnings],
    };
  }

  async addRule(viewer: Viewer, input: AddRuleInput): Promise<Done> {
    const rule = chosenRule(input);
    const question = await this.present(viewer);
    await this.record(question, rule, input.reason, input);
    const joins = counted(joinCounts(question.lineage).get(nodeKey(rule.name)) ?? 0, 'name');
    return {
      summary: `Added the rule from ${asCode(rule.name)} to ${asCode(rule.sameAs)}, which joins ${joins} so far.`,
    };
  }

  async withdrawRule(viewer: Viewer, { prefix, reason }: WithdrawRuleInput): Promise<Done> {
    const question = await this.present(viewer);
    const undoing = await chosenUndoing(question, 'rule', prefix);
    await this.record(question, undoing, reason);
    return { summary: `Withdrew the rule from ${asCode(undoing.name)} to ${asCode(undoing.sameAs)}.` };
  }

  /** Holds the rules and single aliases of an imported file to the same checks. */
  async admitFile(viewer: Viewer, aliases: Alias[], rules: Stitch[], hide: boolean): Promise<void> {
    if (rules.length > 0) await this.admit(await this.present(viewer), rules, hide, 'import');
    const grants = hide || aliases.length === 0 ? [] : await this.grants();
    if (grants.length === 0) return;
    const { lineage } = await this.graph();
    await lineage.refresh();
    const home = lineage.head.home_metastore ?? '';
    for (const alias of aliases) {
      const join = joinOf(alias, lineage.nodes, home);
      if (join) requireNoLoss(viewer, losersOf(grants, join, home), join, 'import');
      await pause();
    }
  }
}
