import { type Grant, joinOf, losersOf } from '@/lib/access/losses';
import type { Sight } from '@/lib/access/sight';
import type { Viewer } from '@/lib/access/viewer';
import type { VisibleNodes } from '@/lib/access/visible-nodes';
import type { Lineage } from '@/lib/graph/lineage';
import type { Span } from '@/lib/graph/spans';
import { Problem } from '@/lib/model/errors';
import type { Alias, Facts, Flow } from '@/lib/model/facts';
import {
  definitionNodeOf,
  isCatalogName,
  isContainer,
  isDatasetName,
  isPath,
  nodeKey,
  prefixesOf,
  splitMetastore,
} from '@/lib/model/names';
import { may } from '@/lib/model/rights';
import { systemOf } from '@/lib/model/systems';
import { HOUR, OPEN_END } from '@/lib/model/time';
import type { Service } from '@/lib/server/service';
import { allGrants } from '@/lib/server/setup/grants';
import { declarationName } from '@/lib/sources/declared/edges';
import type { Offered } from '@/lib/sync/import-file';

const refusal = (cause: string): Problem => new Problem('forbidden', cause);

/** What happened raises alerts, and no later import takes it back; a rule reaches names that are hidden. */
const FOR_ADMINS = {
  stitches: 'alias rules',
  runs: 'runs',
  reads: 'reads',
  assertions: 'test results',
  drops: 'dropped tables',
} as const;

/** Any list that is added to `Facts` has to be given a rule here. */
function namesIn(facts: Partial<Facts>): Record<Exclude<keyof Facts, keyof typeof FOR_ADMINS>, string[]> {
  const { writes = [], aliases = [], columns = [], attributes = [], taggings = [] } = facts;
  return {
    writes: writes.flatMap(({ process, flows }) => [process, ...endsOf(flows)]),
    aliases: aliases.flatMap(({ name, sameAs }) => [name, sameAs]),
    columns: columns.map(({ dataset }) => dataset),
    attributes: attributes.map(({ node }) => node),
    taggings: taggings.map(({ dataset }) => dataset),
  };
}

const endsOf = (flows: Flow[]): string[] => flows.flatMap(({ source, target }) => [source ?? target, target]);

function requireDefinitions(facts: Partial<Facts>): void {
  const { writes = [], columns = [], attributes = [], taggings = [] } = facts;
  const barred = writes.some(({ scope, process }) => scope !== process)
    ? FOR_ADMINS.runs
    : Object.entries(FOR_ADMINS).find(([list]) => facts[list as keyof Facts]?.length)?.[1];
  if (barred) throw refusal(`it records ${barred}, which takes an admin. Leave this file out.`);
  // It would outrank all that is imported until then.
  const latest = Date.now() + HOUR;
  if (
    writes.some(({ lastSeen }) => lastSeen > latest) ||
    [columns, attributes, taggings].some((list) => list.some(({ at }) => at > latest))
  )
    throw refusal('it is dated in the future, which takes an admin.');
}

function requireHarmless(aliases: Alias[]): void {
  if (!aliases.every(({ name, sameAs }) => isDatasetName(name) && isDatasetName(sameAs)))
    throw refusal('a steward may give aliases only to datasets and their columns.');
  // Those who were granted the table would lose it.
  const table = aliases.find(
    ({ name, column }) => column === null && isCatalogName(splitMetastore(name).name),
  );
  if (table) throw refusal(`it takes an admin to make the table ${table.name} an alias of another dataset.`);
}

/** A job, report or project of another system, which only its files define. */
const isFromFiles = (name: string): boolean =>
  isContainer(name)
    ? name.startsWith(definitionNodeOf(''))
    : !isDatasetName(name) && !nodeKey(name).startsWith('openlineage:') && systemOf(name) !== undefined;

/**
 * Holds a steward to statements about what they see, for one import or change. An alias from a hidden table to a
 * visible one would show its columns, and the counts of an import would tell whether a hidden name exists.
 */
export class StewardLimits {
  private readonly allowed = new Set<string>();
  private refused: Problem | undefined;
  private connected: Set<number> | undefined;

  private constructor(
    private readonly sight: Sight,
    private readonly lineage: Lineage,
    private readonly visible: VisibleNodes,
    private readonly grants: Grant[],
  ) {}

  /** An admin has none. */
  static async of(viewer: Viewer, service: Service): Promise<StewardLimits | undefined> {
    if (may(viewer, 'administer')) return undefined;
    const [{ lineage, gate }, grants] = await Promise.all([
      service.graph(),
      allGrants(service.settings, service.records.tokens),
    ]);
    return new StewardLimits(viewer.sight, lineage, gate.open(viewer).nodes, grants);
  }

  private get home(): string {
    return this.lineage.head.home_metastore ?? '';
  }

  private stored(name: string, metastore = this.home): number[] {
    const { nodes } = this.lineage;
    return nodes.find(name, (id) => nodes.metastore(id) === metastore);
  }

  private mayName(text: string): boolean {
    if (this.allowed.has(text)) return true;
    const { metastore = this.home, name } = splitMetastore(text);
    const known = this.stored(name, metastore);
    // A granted path may lie at or under the location of a hidden table.
    const tablesAbove = (isPath(name) ? prefixesOf(nodeKey(name)) : [])
      .flatMap((prefix) => this.stored(prefix))
      .filter((id) => !isPath(this.lineage.nodes.key(id)));
    // A job or dashboard needs no grant once it is visible.
    const isAllowed =
      [...known, ...tablesAbove].every(this.visible.isShown) &&
      (this.sight.seesDataset(name, metastore, this.home) || (known.length > 0 && !isDatasetName(name)));
    if (isAllowed) this.allowed.add(text);
    return isAllowed;
  }

  /** One that has never named a dataset is hidden too, but has nothing to lose. */
  private mayDefine(name: string): boolean {
    const { nodes, timeline } = this.lineage;
    const { spans, links } = timeline;
    if (!this.connected) {
      this.connected = new Set();
      for (let span = 0; span < spans.length; span++) {
        if (nodes.role(links.source[spans.link[span]]) === 'dataset')
          this.connected.add(spans.process[span]).add(links.target[spans.link[span]]);
      }
    }
    return this.stored(name).every((id) => this.visible.isShown(id) || !this.connected?.has(id));
  }

  requireNames(names: string[]): void {
    const outside = names.find((name) => !this.mayName(name));
    if (outside !== undefined) throw refusal(`${outside} is outside what you may see.`);
  }

  /** As for a merge. Both names are known to be the steward's to see. */
  private requireNoLoss(alias: Alias): void {
    const { name, sameAs } = alias;
    const join = joinOf(alias, this.lineage.nodes, this.home);
    if (join && losersOf(this.grants, join, this.home).length > 0)
      throw refusal(
        `some who are granted ${name} would lose it, since they are not granted ${sameAs}. This alias takes an admin.`,
      );
  }

  /** To end an earlier version, a source takes names from the store, and those must not be told. */
  private requireReading(facts: Partial<Facts>): void {
    requireDefinitions(facts);
    requireHarmless(facts.aliases ?? []);
    const names = namesIn(facts);
    this.requireNames([...names.writes, ...names.aliases, ...names.columns].filter(isDatasetName));
    const isAllowed = (name: string): boolean =>
      isFromFiles(name) ? this.mayDefine(name) : this.mayName(name);
    if (![...new Set(Object.values(names).flat())].every(isAllowed))
      throw refusal(
        'it describes, or would replace, a job, report or dataset that is outside what you may see.',
      );
    for (const alias of facts.aliases ?? []) this.requireNoLoss(alias);
  }

  private requireReplaceable(name: string): void {
    const { nodes, timeline } = this.lineage;
    const { links, spans, derivations } = timeline;
    const [declaration] = this.stored(name);
    const endsHidden = ({ link_id, valid_to }: Span): boolean =>
      valid_to === OPEN_END &&
      [links.source[link_id], links.target[link_id]].some(
        (end) => end !== declaration && !this.visible.isShown(nodes.canonical[end]),
      );
    const statesHidden = (list: typeof spans): boolean =>
      list.where((_, process) => process === declaration).some(endsHidden);
    if (declaration !== undefined && [spans, derivations].some(statesHidden))
      throw refusal(
        'a file at this path has declared lineage that you may not see. Give yours another name.',
      );
  }

  private check(file: Offered): void {
    switch (file.format) {
      // A source's files are judged by what is read from them.
      case 'skipped':
      case 'source':
        return;
      case 'schemas':
        return this.requireNames(file.names.filter((name) => !isFromFiles(name)));
      case 'reading':
        return this.requireReading(file.facts);
      case 'declared_aliases':
        // It would go on joining names that the steward does not see.
        if (file.rules.length > 0) throw refusal(`it takes an admin to add the rule ${file.rules[0].name}.`);
        return this.requireReading({ aliases: file.records });
      case 'declared_edges':
        this.requireNames(endsOf(file.records));
        return this.requireReplaceable(declarationName(file.input.identity));
      case 'sql':
        this.requireNames(file.names);
        return this.requireReplaceable(declarationName(file.input.identity));
      case 'dashboard':
        // It would replace what the workspace says of it.
        if (file.isLive) throw refusal('it takes an admin to import a dashboard under a workspace_id.');
        this.requireNames(file.names);
        return this.requireReplaceable(file.name);
      default:
        throw refusal('it takes an admin to import system tables or OpenLineage events.');
    }
  }

  readonly admit = (file: Offered): void => {
    // A source may take a refused schema for SQL that it cannot read, and go on.
    if (this.refused) throw this.refused;
    try {
      this.check(file);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      throw (this.refused = refusal(`${file.input.path}: ${error.message}`));
    }
  };
}
