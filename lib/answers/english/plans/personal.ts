/** Questions of personal data. */
import { asCode } from '@/lib/answers/describe';
import { Declined } from '@/lib/answers/english/declined';
import { formatDate } from '@/lib/model/time';
import { trace } from './lineage';
import { asSince, called, scopeOf, type Input, type Meant, type Plan } from './plan';

const dataOf = ({ className }: Meant): string =>
  className ? `personal data of the class ${asCode(className)}` : 'personal data';

const inputOf = ({ roots, className }: Meant): Input => ({ node: roots[0]?.name, class: className });

export function personal(meant: Meant): Plan {
  const { roots, sentence, text, times } = meant;
  const [root] = roots;
  // The findings of a table are those in it, not those below it.
  if (root && sentence.says('(personal|C) (in|from|of) X .. flows', 'flows .. from X', 'downstream')) {
    const below = trace('down', meant);
    return { ...below, view: { ...below.view, personal: 'true' } };
  }
  if (sentence.says('what jobs'))
    throw new Declined(
      'Personal data is listed by column and consumer, not by job. Ask where it is, or who read it.',
    );
  if (sentence.says('not .. protected'))
    throw new Declined(
      'No answer lists just the unprotected. Ask where personal data is, or for violations.',
    );
  const status = sentence.choose({
    inherited: 'untagged|not .. (tagged|tags)|missing tags|columns takes C',
    residual: 'residual',
    protected: 'protected',
    possible: 'possible',
    tagged: 'tagged',
  });
  const input = { ...inputOf(meant), status, filter: text };
  return {
    said: `Where ${dataOf(meant)} is${scopeOf(meant)}${status ? `, with the status ${status}` : ''}`,
    question: 'pii',
    input,
    page: '/personal',
    view: { ...input, node: undefined, filter: root?.dataset ?? text, selected: root?.name },
    period: sentence.says('added') || times.isPeriod ? asSince : undefined,
  };
}

export function violations(meant: Meant): Plan {
  if (meant.roots.length > 0 || meant.text !== undefined)
    throw new Declined('Violations are listed for the whole lakehouse. Ask without a name.');
  const said = `Where ${dataOf(meant)} is against a policy`;
  return { said, question: 'pii-violations', input: inputOf(meant), page: '/personal?tab=policies' };
}

function evidence(piece: 'record' | 'erasure' | 'readers', said: string, input: Input): Plan {
  return { said, question: `pii-${piece}`, input, page: `/personal?tab=evidence&piece=${piece}` };
}

export function record(meant: Meant): Plan {
  return evidence('record', `The record of processing of ${dataOf(meant)}${scopeOf(meant)}`, inputOf(meant));
}

export function erasure({ roots: [root] }: Meant): Plan {
  if (root.column === null)
    throw new Declined(
      `Erasure starts from the column that identifies a person. Name one of ${called(root)}.`,
    );
  return evidence('erasure', `Every stored copy of ${called(root)}, to erase`, { node: root.name });
}

export function personalReaders(meant: Meant): Plan {
  const plan = evidence('readers', `Who read ${dataOf(meant)}${scopeOf(meant)}`, inputOf(meant));
  return { ...plan, period: (since) => ({ from: formatDate(since) }) };
}
