/** What the jobs of an import need from its other assets, which may come later or lie in another file. */
import { addTo } from '@/lib/model/multimap';
import { designOf, type Design } from './design';
import { Parameters, type Surroundings, type Values } from './parameters';
import type { Asset } from './records';

export const MAX_RUNS = 500;
const MAX_NESTING = 16;

interface Call {
  sequence: string;
  design: Design;
  expressions: Values;
}

interface Version {
  modified: string;
  place: number;
}

const keyOf = (kind: string, project: string, name: string): string =>
  JSON.stringify([kind === 'sequence' ? 'job' : kind, project.toLowerCase(), name]);

export class Library {
  private readonly newest = new Map<string, Version>();
  private readonly designs = new Map<string, Design>();
  /** By the sequence that makes them. */
  private readonly sequences = new Map<string, [job: string, call: Call][]>();
  private calls?: Map<string, Call[]>;
  private readonly runs = new Map<string, Values[]>();

  constructor(private readonly variables: Values) {}

  /** `place` counts the assets of the whole import. */
  add(asset: Asset, place: number): void {
    const { kind, project, name, modified } = asset;
    const key = keyOf(kind, project, name);
    const known = this.newest.get(key);
    if (known && known.modified >= modified) return;
    // Copied, since a part of a string keeps all of it in memory.
    this.newest.set(key, structuredClone({ modified, place }));
    if (kind === 'job') return;
    const design = designOf(asset.records());
    if (kind !== 'sequence') {
      this.designs.set(key, structuredClone(design));
      return;
    }
    const caller = { ...design, stages: [] };
    const calls = design.stages.flatMap(({ settings, arguments: expressions }): [string, Call][] => {
      const job = settings.get('jobname');
      return job ? [[keyOf('job', project, job), { sequence: name, design: caller, expressions }]] : [];
    });
    this.sequences.set(key, structuredClone(calls));
  }

  newestOf({ kind, project, name }: Asset): Version | undefined {
    return this.newest.get(keyOf(kind, project, name));
  }

  containerNamed(project: string, name: string): Design | undefined {
    return this.designs.get(keyOf('container', project, name));
  }

  surroundingsOf(project: string): Surroundings {
    return {
      variables: this.variables,
      setNamed: (name) => this.designs.get(keyOf('parameters', project, name)),
    };
  }

  /** Each distinct set of values that sequences run the job with, up to one more than `MAX_RUNS`. */
  runsOf(project: string, job: string, nesting = 0): Values[] {
    const key = keyOf('job', project, job);
    const calls = nesting < MAX_NESTING ? this.callsOf(key) : [];
    if (calls.length === 0) return [new Map()];
    const known = this.runs.get(key);
    if (known) return known;
    // In case a sequence runs itself.
    this.runs.set(key, [new Map()]);
    const runs = new Map<string, Values>();
    for (const { sequence, design, expressions } of calls) {
      for (const given of this.runsOf(project, sequence, nesting + 1)) {
        if (runs.size > MAX_RUNS) break;
        const values = new Parameters(design, this.surroundingsOf(project), given).passed(expressions, false);
        runs.set(JSON.stringify([...values]), values);
      }
    }
    this.runs.set(key, [...runs.values()]);
    return [...runs.values()];
  }

  private callsOf(job: string): Call[] {
    if (!this.calls) {
      this.calls = new Map();
      for (const [called, call] of [...this.sequences.values()].flat()) addTo(this.calls, called, call);
    }
    return this.calls.get(job) ?? [];
  }
}
