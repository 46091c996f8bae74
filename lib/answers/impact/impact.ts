import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf } from '@/lib/answers/asking';
import { rootOf } from '@/lib/answers/describe';
import { locate, type Located } from '@/lib/answers/locate';
import { ownersOf } from '@/lib/answers/owners';
import { recentUseOf } from '@/lib/answers/recent-use';
import type { Affected, Counts, Impact, ImpactInput } from '@/lib/answers/shapes/impact';
import { Problem } from '@/lib/model/errors';
import { gapsOf } from './gaps';
import { byUrgency, rankingOf } from './ranking';
import { Rows } from './rows';
import { whomToTell } from './whom-to-tell';
import { summaryOf } from './wording';

/** An impact whose rows are named only as they are read. */
export interface ImpactStream {
  head: Omit<Impact, 'affected'>;
  pages: Iterable<Affected[]> | AsyncIterable<Affected[]>;
}

async function locateRoots(lineage: VisibleLineage, names: string[]): Promise<Located[]> {
  const roots = new Map<string, Located>();
  for (const name of names) {
    const root = await locate(lineage, name);
    if (lineage.nodes.role(root.node) !== 'dataset')
      throw new Problem('bad_input', `${name} is no column or dataset. Ask about what it reads or writes.`);
    roots.set(`${root.node} ${root.column}`, root);
  }
  return [...roots.values()];
}

function totalOf(counts: Counts[]): Counts {
  const sum = (name: keyof Counts): number => counts.reduce((total, each) => total + each[name], 0);
  return {
    datasets: sum('datasets'),
    columns: sum('columns'),
    processes: sum('processes'),
    consumers: sum('consumers'),
  };
}

export async function streamImpact(viewed: VisibleLineage, input: ImpactInput): Promise<ImpactStream> {
  const question = await asking(viewed, input.at);
  const { lineage } = question;
  const { nodes } = lineage;
  const { change, offset, limit = Infinity } = input;
  const located = await locateRoots(lineage, input.node);
  const [spread, ownerOf, useOf] = await Promise.all([
    lineage.spread(located, change, question.moment),
    ownersOf(question),
    recentUseOf(question),
  ]);
  const ownership = { ownerOf, useOf };
  const ranking = rankingOf(question, spread, byUrgency(question, useOf));
  const rows = new Rows(question, spread, ownership, input);
  const dataset = await rows.matchingDatasets(ranking.datasets);
  const [process, consumer] = [ranking.processes, ranking.consumers].map((hits) => rows.matchingActors(hits));
  const { owners, matched } = whomToTell(nodes, { dataset, process, consumer }, ownership, input);
  const roots = located.map((root) => rootOf(question, root));
  return {
    head: {
      ...stampOf(question, [...located.flatMap(({ gaps }) => gaps), ...gapsOf(question, located, spread)]),
      roots,
      change,
      summary: summaryOf(nodes, roots, change, ranking),
      total: totalOf(Object.values(ranking.counts)),
      by_severity: ranking.counts,
      matched: {
        affected: dataset.reduce((sum, hits) => sum + hits.rows, 0),
        processes: process.length,
        consumers: consumer.length,
        owners: matched,
      },
      owners,
      processes: await rows.actors(process.slice(offset, offset + limit)),
      consumers: await rows.actors(consumer.slice(offset, offset + limit)),
    },
    pages: rows.pages(dataset),
  };
}

/** What a change to some columns or datasets would hit, how badly, by which path, and whom to tell. */
export async function impact(lineage: VisibleLineage, input: ImpactInput): Promise<Impact> {
  const { head, pages } = await streamImpact(lineage, input);
  const all: Affected[][] = [];
  for await (const page of pages) all.push(page);
  return { ...head, affected: all.flat() };
}
