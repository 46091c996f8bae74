/** Questions of what is wrong, idle or missing. */
import { asCode } from '@/lib/answers/describe';
import { Declined } from '@/lib/answers/english/declined';
import { DEFAULT_DAYS, MAX_DAYS } from '@/lib/answers/shapes/cause';
import { called, isDataset, isProcess, scopeOf, wholeOf, type Meant, type Plan } from './plan';

const MISSING_PAGE = '/operations?tab=missing';
/** The list of what is in trouble is the opposite of this. */
const WHICH_ARE_WELL =
  /\b(?:which|what|list|show)\b[^,]*\b(?:healthy|pass(?:ed|ing)?|green|trusted|trustworthy|reliable|on time)\b/;

/** Of one node; without one, what is in trouble. */
export function quality(meant: Meant): Plan {
  const [root] = meant.roots;
  if (root) {
    const said = `The quality of ${called(wholeOf(root))} and of what feeds it`;
    return {
      said,
      question: 'quality',
      input: { node: root.dataset },
      page: isDataset(root) ? '/dataset' : '/process',
    };
  }
  const { sentence } = meant;
  if (WHICH_ARE_WELL.test(sentence.spokenText()) && !sentence.says('not|failing|fail|late|warned|broken'))
    throw new Declined('Only what is in trouble is listed. Ask what is failing, or about one table.');
  if (sentence.says('^[what] dashboards', '(failing|late|broken) dashboards'))
    throw new Declined('Trouble is listed for datasets and jobs. Ask why one dashboard is wrong.');
  const status = sentence.choose({
    late: '(late|not fresh|not (writes|written) quality) & !(failing|fail|broken)',
    warned: 'warned & !(failing|fail)',
  });
  const said = `What is ${status ?? 'in trouble'}${scopeOf(meant)}`;
  return { said, question: 'failing', input: { status, filter: meant.text }, page: '/quality' };
}

export function cause(meant: Meant): Plan {
  const [root] = meant.roots;
  if (!root || isProcess(root)) return quality(meant);
  return {
    said: `Why ${called(root)} may be wrong`,
    question: 'cause',
    input: { node: root.name },
    page: '/cause',
    // Fewer days than the default would hide a cause that is older than its symptom.
    period: (_, days) =>
      meant.times.isPeriod && days > DEFAULT_DAYS ? { days: Math.min(days, MAX_DAYS) } : {},
  };
}

export function unused(meant: Meant): Plan {
  const { roots, text, sentence } = meant;
  if (sentence.says('dashboards|jobs|models|metrics & !by'))
    throw new Declined('Only tables and columns are judged as unused.');
  const level = sentence.says('columns|column') ? 'columns' : 'tables';
  const catalog = text?.includes('.') ? undefined : text;
  const filter = catalog ? undefined : (roots[0]?.dataset ?? text);
  const scope = catalog
    ? ` in the catalog ${asCode(catalog)}`
    : scopeOf({ ...meant, roots: [], text: filter });
  const input = { level, catalog, filter };
  return {
    said: `The unused ${level}${scope}`,
    question: 'unused',
    input,
    page: '/unused',
    period: (_, days) => ({ days }),
  };
}

export function missing({ roots: [root] }: Meant): Plan {
  if (!isDataset(root))
    throw new Declined(`Missing lineage is explained for tables, and ${called(root)} is none.`);
  const said = `Why ${called(wholeOf(root))} lacks lineage`;
  return { said, question: 'missing', input: { node: root.dataset }, page: MISSING_PAGE, isTimeless: true };
}

export function coverage(): Plan {
  return {
    said: 'Which columns lack lineage',
    question: 'coverage',
    input: {},
    page: MISSING_PAGE,
    isTimeless: true,
  };
}

export function freshness(): Plan {
  return {
    said: 'How fresh the lineage is',
    question: 'overview',
    input: {},
    page: '/operations',
    isTimeless: true,
  };
}
