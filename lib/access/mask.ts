import type { Lineage } from '@/lib/graph/lineage';
import { isCatalogName, isPath } from '@/lib/model/names';
import type { Head } from '@/lib/store/store';
import type { Pseudonyms } from './pseudonyms';
import type { Sight } from './sight';

/** Which nodes of one version of the store a sight shows. */
export interface Mask {
  head: Head;
  /** 1 for each dataset whose own name the sight covers, whatever it is an alias of. */
  covered: Uint8Array;
  /** 1 for each node that may be named. */
  shown: Uint8Array;
  /** 1 for each node whose columns may be named. */
  columnsShown: Uint8Array;
  /** The canonical nodes that are shown, in order of name. */
  visible: number[];
  /** The visible, and then the hidden in the order of their tokens. */
  order: { ids: number[]; rank: Int32Array };
}

/** A node's name never changes, so only new nodes are judged. */
function coveredBy(sight: Sight, { nodes, head }: Lineage, earlier: Mask | undefined): Uint8Array {
  const known = earlier?.head.home_metastore === head.home_metastore ? earlier.covered : [];
  const covered = new Uint8Array(nodes.size);
  covered.set(known);
  const home = head.home_metastore ?? '';
  for (let id = known.length; id < nodes.size; id++) {
    if (nodes.role(id) === 'dataset')
      covered[id] = Number(sight.seesDataset(nodes.key(id), nodes.metastore(id), home));
  }
  return covered;
}

/** What kinds of dataset a process refers to, as bits. */
const REFERS_TO = { shown: 1, hidden: 2, home: 4, abroad: 8 };

/** For each process and consumer, what kinds of dataset it has ever read or written. */
function referencesOf({ nodes, head, timeline: { links, spans } }: Lineage, shown: Uint8Array): Uint8Array {
  const marks = shown.map((_, id) => {
    if (nodes.role(id) !== 'dataset') return 0;
    const isHome = nodes.metastore(id) === (head.home_metastore ?? '');
    const where = !isHome ? REFERS_TO.abroad : isCatalogName(nodes.key(id)) ? REFERS_TO.home : 0;
    const isShown = shown[nodes.side(id)] && shown[nodes.canonical[id]];
    return where | (isShown ? REFERS_TO.shown : REFERS_TO.hidden);
  });
  const references = new Uint8Array(nodes.size);
  for (let span = 0; span < spans.length; span++) {
    const target = links.target[spans.link[span]];
    const ends = marks[links.source[spans.link[span]]] | marks[target];
    references[spans.process[span]] |= ends;
    references[target] |= ends;
  }
  return references;
}

function shownBy(sight: Sight, lineage: Lineage, covered: Uint8Array): Uint8Array {
  const { nodes } = lineage;
  if (sight.isWhole) return new Uint8Array(nodes.size).fill(1);
  const shown = covered.slice();
  const references = referencesOf(lineage, shown);
  for (let id = 0; id < nodes.size; id++) {
    if (nodes.role(id) !== 'process' && nodes.role(id) !== 'consumer') continue;
    const kind = nodes.kind(id);
    // Databricks lists the jobs of its own region only.
    const isAbroad = (references[id] & (REFERS_TO.home | REFERS_TO.abroad)) === REFERS_TO.abroad;
    const wasAsked = (kind === 'job' || kind === 'pipeline') && !isAbroad;
    const permitted = wasAsked ? sight.catalogRights?.processes[kind] : undefined;
    const seesAll = (references[id] & (REFERS_TO.shown | REFERS_TO.hidden)) === REFERS_TO.shown;
    shown[id] = Number(permitted ? permitted.has(nodes.key(id)) : seesAll);
  }
  // An alias would tell of what it stands for.
  return shown.map((own, id) => own & shown[nodes.side(id)] & shown[nodes.canonical[id]]);
}

/**
 * What was written to a visible table by its path or staging name is that table's. But where a hidden table was
 * joined to it, as by once having had its location, any such column may be the hidden one's. A rule or merge
 * lends nothing: each side's columns show by that side's name.
 */
function columnsShownBy({ nodes }: Lineage, shown: Uint8Array): Uint8Array {
  const sides = nodes.canonical.map((_, id) => nodes.side(id));
  const hasHiddenTable = new Uint8Array(shown.length);
  sides.forEach((dataset, id) => {
    if (dataset !== id && !shown[id] && nodes.part(id) === 'whole' && !isPath(nodes.key(id)))
      hasHiddenTable[dataset] = 1;
  });
  return shown.map((own, id) => own | (hasHiddenTable[sides[id]] ? 0 : shown[sides[id]]));
}

export function maskOf(sight: Sight, lineage: Lineage, pseudonyms: Pseudonyms, earlier?: Mask): Mask {
  const covered = coveredBy(sight, lineage, earlier);
  const shown = shownBy(sight, lineage, covered);
  const byName = lineage.nodes.inOrder().ids;
  const visible = byName.filter((id) => shown[id]);
  const hidden = byName
    .filter((id) => !shown[id])
    .map((id) => ({ id, token: pseudonyms.number(id) }))
    .sort((a, b) => a.token - b.token);
  const ids = [...visible, ...hidden.map(({ id }) => id)];
  const rank = new Int32Array(shown.length);
  ids.forEach((id, place) => (rank[id] = place));
  return {
    head: lineage.head,
    covered,
    shown,
    columnsShown: columnsShownBy(lineage, shown),
    visible,
    order: { ids, rank },
  };
}
