/** Snowflake's `ACCESS_HISTORY`. A row's facts depend on no other row, so order and repeats do not matter. */
import { noFacts, type Facts, type Flow, type Write } from '@/lib/model/facts';
import { DAY, type Instant } from '@/lib/model/time';
import { formatCount } from '@/lib/model/wording';
import { serverAddress } from '@/lib/sources/addresses';
import { eachInFile } from '@/lib/sources/files/walk';
import { digestOfFlows } from '@/lib/sources/mappings';
import type { Context, Reading, Source, SourceFile } from '@/lib/sources/source';
import { effectsOf, type Effects } from './effects';
import { isAccessHistory, rowsOf } from './rows';
import { accessOf, statementOf, type Statement } from './statement';

const DEFAULT_ACCOUNT = 'account';
const ROWS_PER_READING = 10_000;
const FLOWS_PER_READING = 200_000;
const SHOWN_LINES = 5;

/** The facts of some rows. The runs of one statement share their flows, and a day's reads are told by two times. */
class Tally {
  records = 0;
  private flowCount = 0;
  private readonly facts = noFacts();
  private readonly shared = new Map<string, Flow[]>();
  private readonly sightings = new Map<string, Write>();
  private readonly reads = new Map<string, { dataset: string; process: string; times: [Instant, Instant] }>();
  private readonly described = new Set<string>();

  get isFull(): boolean {
    return this.records >= ROWS_PER_READING || this.flowCount >= FLOWS_PER_READING;
  }

  add({ id, at, user }: Statement, effects: Effects): void {
    const { facts } = this;
    const { process } = effects;
    const day = Math.floor(at / DAY);
    const write = {
      origin: 'snowflake',
      process,
      revision: 0,
      runId: null,
      firstSeen: at,
      lastSeen: at,
    } as const;
    for (const { target, flows, replaces } of effects.writes)
      facts.writes.push({
        ...write,
        scope: target,
        key: id,
        actor: user,
        replaces,
        flows: this.share(flows)[1],
      });
    for (const sighting of effects.sightings) {
      const [digest, flows] = this.share(sighting.flows);
      const key = `${day} ${digest}`;
      const seen = this.sightings.get(key) ?? {
        ...write,
        scope: sighting.scope,
        key,
        replaces: false,
        flows,
      };
      this.sightings.set(key, {
        ...seen,
        firstSeen: Math.min(seen.firstSeen, at),
        lastSeen: Math.max(seen.lastSeen, at),
      });
    }
    for (const dataset of effects.reads) {
      const [first, last] = this.reads.get(`${day} ${dataset}`)?.times ?? [at, at];
      this.reads.set(`${day} ${dataset}`, {
        dataset,
        process,
        times: [Math.min(first, at), Math.max(last, at)],
      });
    }
    for (const dataset of effects.drops) facts.drops.push({ dataset, at });
    for (const { from, to } of effects.renames)
      facts.aliases.push({
        evidence: 'rename',
        name: from,
        sameAs: to,
        column: null,
        sameAsColumn: null,
        at,
      });
    this.describe(process, 'label', 'Snowflake statements');
    for (const view of effects.views) this.describe(view, 'kind', 'outside_view');
  }

  close(): Facts {
    const reads = [...this.reads.values()].flatMap(({ dataset, process, times }) =>
      Array.from(new Set(times), (at) => ({
        origin: 'snowflake' as const,
        dataset,
        process,
        runId: null,
        at,
      })),
    );
    return { ...this.facts, writes: [...this.facts.writes, ...this.sightings.values()], reads };
  }

  /** For all time, so that it does not matter which row says it first. */
  private describe(node: string, name: 'label' | 'kind', value: string): void {
    if (!this.described.has(node)) this.facts.attributes.push({ node, name, value, at: 0 });
    this.described.add(node);
  }

  private share(flows: Flow[]): [digest: string, flows: Flow[]] {
    const digest = digestOfFlows(flows);
    const known = this.shared.get(digest);
    if (!known) this.flowCount += flows.length;
    this.shared.set(digest, known ?? flows);
    return [digest, known ?? flows];
  }
}

/** The first few lines with each fault, and how many there are. */
class Faults {
  private readonly found = new Map<string, { lines: number[]; count: number }>();

  add(fault: string, line: number): void {
    const { lines, count } = this.found.get(fault) ?? { lines: [], count: 0 };
    this.found.set(fault, { lines: lines.length < SHOWN_LINES ? [...lines, line] : lines, count: count + 1 });
  }

  inWords(): string[] {
    return Array.from(this.found, ([fault, { lines, count }]) => {
      const more = count > lines.length ? ` and ${count - lines.length} more` : '';
      return `${count === 1 ? 'Line' : 'Lines'} ${lines.join(', ')}${more}: ${fault}`;
    });
  }
}

async function* readFile(file: SourceFile, { defaults, progress }: Context): AsyncGenerator<Reading> {
  const { input } = file;
  const given = Object.entries(defaults.variables ?? {}).find(([name]) => /^account$/i.test(name))?.[1];
  const fallback = given && serverAddress('snowflake', given);
  const faults = new Faults();
  let [tally, total, lacksAccount] = [new Tally(), 0, false];
  for await (const row of rowsOf(file)) {
    const [statement, access] = [statementOf(row), accessOf(row)];
    tally.records++;
    if (typeof access === 'string')
      faults.add(`${access} is not JSON as Snowflake writes it, so the statement is left out.`, row.line);
    else {
      const account = statement.account || fallback;
      const effects = effectsOf(access, account || DEFAULT_ACCOUNT);
      lacksAccount ||= !account;
      if (effects.isTruncated)
        faults.add('Snowflake cut the record short, so sources may be missing.', row.line);
      tally.add(statement, effects);
    }
    if (!tally.isFull) continue;
    progress(`${input.path}: ${formatCount((total += tally.records))} statements`);
    yield { input, records: tally.records, facts: tally.close(), unread: [] };
    tally = new Tally();
  }
  const advice = `It names no account, so its tables are under snowflake://${DEFAULT_ACCOUNT}. For them to meet other systems' names, give --var account=ORG-ACCOUNT.`;
  yield {
    input,
    records: tally.records,
    facts: tally.close(),
    unread: [...faults.inWords(), ...(lacksAccount ? [advice] : [])],
  };
}

export const SNOWFLAKE: Source = {
  format: 'snowflake_access_history',
  recognises: isAccessHistory,
  async *read(files, context) {
    for (const file of files) yield* eachInFile(file.input.path, readFile(file, context));
  },
};
