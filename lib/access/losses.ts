/** Who would lose an outside name by its being joined to another dataset: an alias shows only with its dataset. */
import type { Nodes } from '@/lib/graph/nodes';
import type { Alias } from '@/lib/model/facts';
import { isPath, readPrefix, splitMetastore } from '@/lib/model/names';
import { may, type UserRole } from '@/lib/model/rights';
import { stitchKey, type Choice } from '@/lib/model/stitch';
import { shortNamesOf } from '@/lib/model/systems';
import { Sight } from './sight';

export interface Grant {
  /** Such as "the group finance". */
  holder: string;
  roles: readonly UserRole[];
  sees: readonly string[];
}

export type Join = Pick<Choice, 'kind' | 'name' | 'sameAs' | 'metastore'>;

/** For each part of a granted prefix that a rule can match, now or later, where the rule leads it. */
function ledTo(granted: string, rule: Join): string[] {
  const [prefix, target] = [rule.name, rule.sameAs].map((side) => stitchKey('rule', side));
  const isWhole = isPath(prefix) || prefix.includes('://');
  return ['.', '/']
    .map((mark) => `${readPrefix(granted).key}${mark}*`)
    .flatMap((below) => [below, ...(isWhole ? [] : shortNamesOf(below))])
    .map((form) => form.slice(0, -1))
    .filter((form) => form.startsWith(prefix) || prefix.startsWith(form))
    .map((form) => (target + form.slice(prefix.length)).slice(0, -1));
}

/** The merge that a declared alias comes to, unless it is of a column or the two are one dataset already. */
export function joinOf({ name, sameAs, column }: Alias, nodes: Nodes, home: string): Join | undefined {
  if (column !== null) return undefined;
  const target = splitMetastore(sameAs);
  const [from, to] = [{ name, metastore: home }, target].map(({ name: sought, metastore = home }) => {
    const [id] = nodes.find(sought, (each) => nodes.metastore(each) === metastore);
    return id === undefined ? undefined : nodes.canonical[id];
  });
  if (to === undefined)
    return { kind: 'merge', name, sameAs: target.name, metastore: target.metastore ?? '' };
  return to === from
    ? undefined
    : { kind: 'merge', name, sameAs: nodes.key(to), metastore: nodes.metastore(to) };
}

/** What Unity Catalog shows each holder is not known here, so only their prefixes count. */
export function losersOf(grants: Grant[], stitch: Join, home: string): string[] {
  function loses(grant: Grant): boolean {
    const sight = new Sight(grant.sees);
    const wanted =
      stitch.kind === 'rule'
        ? grant.sees.flatMap((granted) => ledTo(granted, stitch))
        : sight.seesDataset(stitch.name, '', home)
          ? [stitch.sameAs]
          : [];
    return !may(grant, 'audit') && wanted.some((name) => !sight.seesDataset(name, stitch.metastore, home));
  }
  return grants.filter(loses).map(({ holder }) => holder);
}
