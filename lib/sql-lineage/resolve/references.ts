/** What a name in an expression means, in Spark's order of precedence. */
import { foldCase } from '@/lib/model/names';
import type { Value } from '@/lib/sql-lineage/derive/value';
import { wordSet } from '@/lib/sql-lineage/tokens/token';
import type { Binding } from './bindings';
import { isTemplate } from './catalog';
import { UNKNOWN, type Unlisted } from './rows';
import { findIn, type Scope } from './scope';

export interface Match {
  value: Value;
  /** The struct fields that follow the column in the name. */
  fields: string[];
  binding?: Binding;
}

/** A meaning that the name has, or may have. */
interface Candidate {
  owner: string;
  dataset?: string;
  certain: boolean;
  listed?: true;
  match(): Match;
}

/** Functions that need no brackets. `user` is one too, but is as likely to be a column. */
const KEYWORDS = wordSet(
  'current_date current_time current_timestamp current_user session_user grouping__id default',
);
/** Every table has it, without listing it. */
const METADATA = '_metadata';

const SOURCELESS: Match = { value: UNKNOWN, fields: [] };

function certain(owner: string, match: Match): Candidate {
  return { owner, certain: true, listed: true, match: () => match };
}

function amongBindings({ bindings, session }: Scope, parts: string[], keys: string[]): Candidate[] {
  const { budget, flat } = session;
  budget.spend(1);
  // `a.b` is a column of the table `a` before it is a field of the column `a`.
  for (let length = Math.min(parts.length - 1, 4); length >= (flat ? parts.length - 1 : 0); length--) {
    const key = keys[length];
    const listed: Candidate[] = [];
    const possible: Candidate[] = [];
    for (const binding of length > 0
      ? bindings.qualified(keys, length, budget)
      : bindings.offering(key, budget)) {
      const found = (value: Value): Match => ({ value, fields: parts.slice(length + 1), binding });
      for (const { value } of binding.rows.named(key))
        listed.push(certain(binding.qualifier.at(-1) ?? 'a subquery', found(value)));
      const guess = (each: Unlisted): Candidate => ({
        owner: each.owner,
        dataset: each.dataset,
        certain: length > 0 || each.proven(key),
        match: () => found(each.value(parts[length])),
      });
      for (const each of binding.rows.unlisted)
        if (!each.except.includes(key) && key !== METADATA && (length > 0 || !KEYWORDS.has(key)))
          possible.push(guess(each));
    }
    // A valid query has one column of the name, so one that is known rules out the others.
    if (listed.length > 0) return listed;
    if (possible.length > 0) {
      const proven = possible.filter((candidate) => candidate.certain);
      return proven.length > 0 ? proven : possible;
    }
  }
  return [];
}

function asVariable({ session, findings }: Scope, parts: string[], keys: string[]): Candidate[] {
  // `system.session.x`, `session.x`, `label.x` and `function.x` all end in the variable.
  for (let place = 0; place < Math.min(keys.length, 3); place++) {
    const variable = session.variables.get(keys[place]);
    if (!variable || (place > 0 && keys.length > place + 1 && keys[place - 1] !== 'session')) continue;
    const match = (): Match => {
      if (variable.findings) findings.include(variable.findings);
      const field = variable.row?.named(keys[place + 1])[0];
      return { value: field?.value ?? variable.value, fields: parts.slice(place + (field ? 2 : 1)) };
    };
    return [{ owner: 'a variable', certain: true, match }];
  }
  return [];
}

/** The best meanings first, as far as the first that is certain. */
function candidatesFor(scope: Scope, parts: string[], keys: string[]): Candidate[] {
  let candidates: Candidate[] = [];
  for (let level: Scope | undefined = scope; level; level = level.outer) {
    const { aliases, aggregating } = level;
    const aliased = aliases?.rows.named(keys[0]).at(-1);
    const alias = aliased && certain('the select list', { value: aliased.value, fields: parts.slice(1) });
    const columns = amongBindings(level, parts, keys);
    const isColumn = columns.some((candidate) => candidate.certain);
    if (alias && !aggregating && aliases?.rank !== 'lateral')
      if (!isColumn || (aliases?.rank === 'first' && parts.length === 1)) return [...candidates, alias];
    scope.session.budget.spend(columns.length);
    candidates = candidates.concat(columns);
    if (isColumn) return candidates;
    if (alias) return [...candidates, alias];
    // An aggregate cannot be over the outer query's columns.
    if (aggregating && candidates.length > 0) return candidates;
  }
  if (keys.length === 1 && keys[0] === 'user') candidates.push(certain('the function user', SOURCELESS));
  return [...candidates, ...asVariable(scope, parts, keys)];
}

/** States a gap, and gives a value without sources, where the name has no one meaning. */
export function resolveName(scope: Scope, parts: string[]): Match {
  const keys = parts.map(foldCase);
  const parameter = findIn(scope.lambda, keys[0]);
  if (parameter) return { value: parameter, fields: parts.slice(1) };

  const candidates = candidatesFor(scope, parts, keys);
  // A column may be named `$x`, but only one that is listed shows it.
  if (parts.some(isTemplate) && !candidates.some(({ listed }) => listed)) {
    scope.findings.gap('dynamic_sql', `A variable in the name ${parts.join('.')} has no value.`);
    return SOURCELESS;
  }
  if (candidates.length === 1 || (candidates.length > 1 && areOneColumn(candidates))) {
    const match = candidates[0].match();
    if (match.value.origin !== undefined) scope.findings.named.add(match.value);
    return match;
  }
  if (candidates.length > 1) {
    const shown = [...new Map(candidates.map((each) => [each.owner, each])).values()].slice(0, 5);
    const owners = shown.map(({ owner }) => owner).join(' or ');
    scope.findings.gap('ambiguous_column', `The column ${parts.join('.')} may come from ${owners}.`, {
      name: parts,
      datasets: shown.flatMap(({ dataset }) => dataset ?? []),
    });
  } else if (!KEYWORDS.has(keys[0]) && !keys.includes(METADATA)) scope.findings.unknownColumn(parts);
  return SOURCELESS;
}

/** As when a table is read in a query and again in its subquery, or a column is selected twice. */
function areOneColumn(candidates: Candidate[]): boolean {
  if (!candidates.every(({ owner }) => owner === candidates[0].owner)) return false;
  const copied = ({ match }: Candidate): Value => {
    const { value } = match();
    return value.inputs.length === 1 && value.inputs[0].effect === 0 ? value.inputs[0].value : value;
  };
  const first = copied(candidates[0]);
  return candidates.every((candidate) => copied(candidate) === first);
}
