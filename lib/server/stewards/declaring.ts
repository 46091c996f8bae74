/** Lineage that is declared in the app. Each change is one batch, which adds a revision and restates the edges. */
import { randomBytes } from 'node:crypto';
import type { Viewer } from '@/lib/access/viewer';
import type { Asking } from '@/lib/answers/asking';
import { type Declared, findDeclared, latestOf } from '@/lib/answers/declared/declared';
import { asCode } from '@/lib/answers/describe';
import { columnsOf } from '@/lib/answers/locate';
import type {
  Claim,
  DeclarationChanged,
  DeclareInput,
  DECLARED_OPERATIONS,
  Revision,
} from '@/lib/answers/shapes/declared';
import { type DeclaredFile, declaredInApp, noteKey } from '@/lib/model/declared';
import { messageOf, Problem } from '@/lib/model/errors';
import { type Attribute, type Flow, noFacts } from '@/lib/model/facts';
import { formatName, isDatasetName, nodeKey } from '@/lib/model/names';
import { formatTime, type Instant, OPEN_END } from '@/lib/model/time';
import { counted, inWords, firstFew } from '@/lib/model/wording';
import type { Perform } from '@/lib/server/perform';
import type { Service } from '@/lib/server/service';
import { readEdge } from '@/lib/sources/declared/edges';
import { definitionWrite } from '@/lib/sources/source';
import { fold } from '@/lib/sync/fold';
import { StewardLimits } from './steward-limits';

const UNTITLED = 'Declared in the app';
const NEWCOMERS_TOLD = 5;
/** Another instance's clock may be ahead, and its revision must not be missed for that. */
const LATEST = OPEN_END - 1;

type Step = Omit<Revision, 'revision' | 'by'>;

interface Change {
  name: string;
  /** The revision that the viewer saw; 0 for a new declaration. */
  revision: number;
  /** For the audit log. */
  detail: string;
  step(earlier: Revision[]): Step;
}

/** By the rules of a declared file's rows. */
function flowsOf({ source, target, columns }: Claim): Flow[] {
  const isLoop = nodeKey(source) === nodeKey(target);
  return (columns.length > 0 ? columns : [{ source: null, target: null }]).map((pair) => {
    if (isLoop && (pair.target === null || noteKey(pair.source) === noteKey(pair.target)))
      throw new Problem('bad_input', 'Within one dataset, an edge must join two different columns.');
    if (pair.target !== null && !isDatasetName(target))
      throw new Problem('bad_input', `${target} only reads, so give no target columns.`);
    const cells: Record<string, string | null> = {
      source_dataset: source,
      source_column: pair.source,
      target_dataset: target,
      target_column: pair.target,
    };
    try {
      return readEdge((column) => cells[column] ?? '');
    } catch (error) {
      throw new Problem('bad_input', messageOf(error).replace(/^(source|target)_dataset/, 'The $1'));
    }
  });
}

function claimOf({ name: author }: Viewer, { title, source, target, columns, reason }: DeclareInput): Claim {
  const pairs = columns.map((pair) => ({ source: pair.source, target: pair.target || null }));
  const distinct = new Map(
    pairs.map((pair) => [JSON.stringify([pair.source, pair.target].map(noteKey)), pair]),
  );
  return { title: title || null, source, target, columns: [...distinct.values()], author, reason };
}

/** What a claim names for the first time, which is how a slip of the keyboard shows. */
async function newcomers({ lineage }: Asking, claim: Claim): Promise<string[]> {
  const found: string[] = [];
  for (const end of ['source', 'target'] as const) {
    const [node] = lineage.nodes.find(claim[end]);
    if (node === undefined) found.push(claim[end]);
    else {
      const known = (await columnsOf(lineage, node)).flatMap((id) => lineage.twins.of(id));
      const keys = new Set<string | null>([null, ...known.map((id) => lineage.columns.key(id))]);
      for (const pair of claim.columns)
        if (!keys.has(noteKey(pair[end]))) found.push(formatName(claim[end], pair[end]));
    }
  }
  return [...new Set(found)];
}

async function summaryOf(question: Asking, { action, claim }: Step): Promise<string> {
  if (!claim) return 'Withdrawn. Its edges still show for the time that they held.';
  const edges = counted(Math.max(1, claim.columns.length), 'edge');
  const done = `${action === 'restored' ? 'Restored' : 'Declared'} ${edges} from ${asCode(claim.source)} to ${asCode(claim.target)}.`;
  const names = firstFew((await newcomers(question, claim)).map(asCode), NEWCOMERS_TOLD);
  return names.length === 0 ? done : `${done} Not known before: ${inWords.format(names)}.`;
}

function requireUnchanged(declared: Declared, seen: number): void {
  const { revision, action, by, at } = latestOf(declared);
  if (revision === seen) return;
  throw new Problem(
    'conflict',
    `Nothing was changed, since this is at revision ${revision}, not ${seen}: ${by ?? 'someone'} ${action} it at ${formatTime(at)}. Look at that first.`,
  );
}

function attributesOf(node: string, entry: Revision, isFile: boolean, at: Instant): Attribute[] {
  const { by, reason, claim } = entry;
  const emptied: DeclaredFile = { by, authors: [], reason, noted: false };
  if (isFile) return [{ node, name: 'declared_file', value: JSON.stringify(emptied), at }];
  const label: Attribute[] = claim ? [{ node, name: 'label', value: claim.title ?? UNTITLED, at }] : [];
  return [{ node, name: 'declaration', value: JSON.stringify(entry), at }, ...label];
}

async function apply(service: Service, viewer: Viewer, change: Change): Promise<DeclarationChanged> {
  const { lineage, gate } = await service.graph();
  async function present(): Promise<{ question: Asking; earlier: Declared | undefined }> {
    await lineage.refresh();
    const moment = await lineage.momentAt(LATEST);
    const question = { lineage: gate.open(viewer), moment, at: LATEST, isNow: true };
    return {
      question,
      earlier: change.revision === 0 ? undefined : await findDeclared(question, change.name),
    };
  }
  // An unknown name is refused without waiting for the store's writer.
  await present();
  const limits = await StewardLimits.of(viewer, service);
  // Judged as the only writer, so that of two changes to one revision the second is refused.
  const write = (): Promise<DeclarationChanged> =>
    service.store.write(async (transaction) => {
      const { question, earlier } = await present();
      if (earlier) requireUnchanged(earlier, change.revision);
      const step = change.step(earlier?.history ?? []);
      if (earlier?.file && step.action !== 'withdrawn')
        throw new Problem(
          'bad_input',
          'A file can only be withdrawn here. To change or restore it, import it.',
        );
      if (earlier && !step.claim && earlier.links.length === 0)
        throw new Problem('bad_input', 'It is withdrawn already.');
      const flows = step.claim ? flowsOf(step.claim) : [];
      if (step.claim) limits?.requireNames([step.claim.source, step.claim.target]);

      const name = earlier ? question.lineage.nodes.name(earlier.node) : change.name;
      const entry = { ...step, revision: change.revision + 1, by: viewer.name };
      const at = Math.max(Date.now(), earlier ? latestOf(earlier).at + 1 : 0);
      const summary = await summaryOf(question, step);
      const writes = [definitionWrite(name, flows, at, 'declared')];
      const attributes = attributesOf(name, entry, earlier?.file !== undefined, at);
      await fold(transaction, { facts: { ...noFacts(), writes, attributes } });
      return { summary, name, revision: entry.revision };
    });
  const done = await service.records.audit.recordChange(viewer, 'declare', change.name, write, change.detail);
  await lineage.refresh();
  return done;
}

function stating(
  viewer: Viewer,
  input: DeclareInput,
  action: 'declared' | 'edited',
): Pick<Change, 'detail' | 'step'> {
  const { source, target, reason } = input;
  const claim = claimOf(viewer, input);
  // Before the audit log has the names, in case one holds a password.
  flowsOf(claim);
  return {
    detail: `${action} ${source} to ${target}: ${reason}`,
    step: () => ({ action, restores: null, reason, claim }),
  };
}

export const DECLARED_PERFORMERS: { [Name in keyof typeof DECLARED_OPERATIONS]: Perform<Name> } = {
  declare(service, viewer, input) {
    const name = declaredInApp(randomBytes(6).toString('hex'));
    return apply(service, viewer, { name, revision: 0, ...stating(viewer, input, 'declared') });
  },
  'edit-declaration': (service, viewer, { name, revision, ...input }) =>
    apply(service, viewer, { name, revision, ...stating(viewer, input, 'edited') }),
  'withdraw-declaration': (service, viewer, { name, revision, reason }) =>
    apply(service, viewer, {
      name,
      revision,
      detail: `withdrawn: ${reason}`,
      step: () => ({ action: 'withdrawn', restores: null, reason, claim: null }),
    }),
  'undo-declaration': (service, viewer, { name, revision, to = revision - 1, reason }) =>
    apply(service, viewer, {
      name,
      revision,
      detail: `restored revision ${to}${reason ? `: ${reason}` : ''}`,
      step(earlier) {
        if (to >= revision) throw new Problem('bad_input', `to must be a revision before ${revision}.`);
        return {
          action: 'restored',
          restores: to,
          reason: reason || null,
          claim: earlier[to - 1]?.claim ?? null,
        };
      },
    }),
};
