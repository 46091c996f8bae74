import type { VisibleLineage } from '@/lib/access/gate';
import { compareNames } from '@/lib/model/names';

/** The visible columns of some names, which are loaded, in order. */
export function spellingsOf({ columns }: VisibleLineage, names: number[]): string[] {
  return names.flatMap((name) => columns.of(name).map((id) => columns.spelling(id))).sort(compareNames);
}
