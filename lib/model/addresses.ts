import { type Change, type NodeKind, roleOf } from './kinds';
import { isMetricName } from './names';

/** Leaves out what is null or undefined, and repeats a list. */
export function withQuery(path: string, parameters: object): string {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(parameters)) {
    for (const item of [value ?? []].flat()) query.append(key, String(item));
  }
  return query.size > 0 ? `${path}${path.includes('?') ? '&' : '?'}${query}` : path;
}

export interface Named {
  name: string;
  kind: NodeKind | 'column';
}

function isDataset({ kind }: Named): boolean {
  return kind === 'column' || roleOf(kind) === 'dataset';
}

/** The page that describes a node. */
export function detailsHref(node: Named, at?: string | null): string {
  return withQuery(isDataset(node) ? '/dataset' : '/process', { node: node.name, at });
}

/** The page that shows a node's lineage. A process has no graph of its own, and nothing lies below a consumer. */
export function lineageHref(node: Named, at?: string | null): string {
  if (node.kind !== 'column' && roleOf(node.kind) === 'process') return detailsHref(node, at);
  return withQuery('/explore', {
    node: node.name,
    direction: isDataset(node) && !isMetricName(node.name) ? null : 'up',
    at,
  });
}

/** A dashboard's page, with the jobs of one metric open. */
export function metricHref(dashboard: string, metric: string, at?: string | null): string {
  return withQuery('/process', { node: dashboard, metric, at });
}

export function impactHref(names: string | string[], change?: Change | null, at?: string | null): string {
  return withQuery('/impact', { node: names, change, at });
}

export function causeHref(name: string, at?: string | null): string {
  return withQuery('/cause', { node: name, at });
}

/** A node's lineage, with personal data marked. */
export function overlayHref(node: Named, at?: string | null): string {
  return `${lineageHref(node, at)}&personal=true`;
}

/** The Personal data page, with the path of a column, dataset or consumer open. */
export function findingHref(name: string, at?: string | null): string {
  return withQuery('/personal', { selected: name, at });
}

/** The Operations page, asking why a table lacks lineage. */
export function missingHref(name: string): string {
  return withQuery('/operations', { tab: 'missing', node: name });
}

/** Of a column or a metric. */
export function provenanceHref(name: string, at?: string | null): string {
  return withQuery('/provenance', { node: name, at });
}

export function declarationHref(name: string, at?: string | null): string {
  return withQuery('/systems', { tab: 'declared', open: name, at });
}
