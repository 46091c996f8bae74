/** A report, sheet or model as a dashboard: views, each with metrics that show fields of its datasets. */
import type { Derivation, DerivedColumn, DerivedWidget } from '@/lib/model/derivation';
import { metricNames, plainText, type Naming } from '@/lib/sources/lakeview/metric-names';
import type { Allowance } from './allowance';
import { withoutSecretsIn, type Consumer, type Field } from './facts';
import { Following } from './follow';
import type { Trail } from './trail';

export interface View {
  /** Tells it from another of the same title. */
  id: string;
  title: string;
  page: string;
  type: string;
  metrics: Field[];
  rows: Trail;
}

/** Metrics are named `View: field`, or with `isTitled` false by the field alone. */
export function consumerOf(
  named: Pick<Consumer, 'name' | 'label'>,
  views: View[],
  isTitled: boolean,
  allowance: Allowance,
): Consumer {
  const metrics: { column: DerivedColumn; naming: Naming }[] = [];
  const widgets = views.map(({ id, title, page, type, metrics: own, rows }, widget): DerivedWidget => {
    const following = new Following(allowance);
    const { uses } = following.ends(rows);
    for (const { name, formula, trail } of own) {
      const label = plainText(name);
      metrics.push({
        column: { name, ...following.ends(trail), steps: [], widget, label, formula },
        naming: { title: isTitled ? title : label, label, widget: id, field: name },
      });
    }
    const { idle, reads, gaps } = following;
    const shown = { title: plainText(title), page: plainText(page), type: plainText(type) };
    return { ...shown, uses, named: [...idle.values()], reads: [...reads.values()], gaps: [...gaps] };
  });
  const names = metricNames(metrics.map(({ naming }) => naming));
  const derivation: Derivation = {
    columns: metrics.map(({ column }, place) => ({ ...column, name: names[place] })),
    steps: [],
    uses: [],
    reads: [...new Set(widgets.flatMap(({ reads }) => reads))],
    gaps: [...new Set(widgets.flatMap(({ title, gaps }) => gaps.map((gap) => `${title}: ${gap}`)))],
    widgets,
  };
  return { ...named, derivation: withoutSecretsIn(derivation) };
}
