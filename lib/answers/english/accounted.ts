/** What each intent accounts for. */
import { THINGS, type Intent } from './intents';
import type { Sentence } from './sentence';

const UP: Intent[] = ['up', 'isDownstream', 'writers', 'provenance', 'derivation', 'lineage'];
const DOWN: Intent[] = ['down', 'isUpstream', 'readers', 'writes', 'impact', 'lineage'];
const TROUBLE: Intent[] = ['cause', 'quality', 'failing', 'missing'];
const PERSONAL: Intent[] = ['personal', 'personalReaders', 'violations', 'record', 'erasure'];
/** Two clauses that ask within one of these ask one thing. */
const KIN: Intent[][] = [UP, DOWN, TROUBLE, PERSONAL, ['erasure', 'impact']];

/** What an asking clause may say, and the intents that account for it. */
const ACCOUNTED: Record<string, Intent[]> = {
  owner: ['owner', 'search', 'impact', 'changes'],
  'tags|tagged': ['tags', 'search', 'changes', ...PERSONAL],
  unused: ['unused', 'readers', 'impact'],
  quality: [...TROUBLE, 'freshness'],
  'personal|C': [...PERSONAL, 'down'],
  breaks: ['impact', 'violations', 'unused', 'up', 'down', ...TROUBLE],
  tell: ['impact', 'down', 'readers', 'owner'],
  'upstream & !untagged': [...UP, ...TROUBLE, 'isUpstream', 'changes'],
  downstream: [...DOWN, 'isDownstream', 'changes', 'missing', 'personal'],
  'flows|takes|fed|used|reads': [...UP, ...DOWN, ...TROUBLE, ...PERSONAL, 'changes', 'unused'],
  'writes|fills|written|filled': [...UP, ...DOWN, ...TROUBLE, ...PERSONAL, 'changes', 'freshness', 'runs'],
  'hops|directly': ['up', 'down', 'isUpstream', 'isDownstream', 'lineage', 'readers', 'writers'],
  'hops & !N hops & !hops N': [],
  'not & !^[me|it] not [me|it]$ & !^not (reads|takes) X': [
    'unused',
    'coverage',
    'impact',
    ...TROUBLE,
    ...PERSONAL,
  ],
  'downstream & (not|untagged)': ['missing', 'impact'],
  'not (unused|flows|holds)': ['impact'],
  added: ['changes', 'personal'],
  'failing|fail|late': ['impact', 'freshness', 'runs', ...TROUBLE],
  'how & !how me find & !X tagged': [
    ...UP,
    ...DOWN,
    ...TROUBLE,
    ...PERSONAL,
    'changes',
    'freshness',
    'runs',
    'coverage',
  ],
  'how me & !(find|what|where|who)': ['impact', 'erasure', 'derivation', 'cause'],
  'how me .. (X|it) (to|upstream)': [],
  // These ask about what another answer lists.
  [`(reads|takes|flows|writes) (${THINGS}) it (flows|takes|reads|writes|fills)`]: [],
  [`(what|who) (tags|tagged|unknown|unused|failing|late) (${THINGS}) & X`]: [],
  // An unknown word in one of these places narrows the question, as in "from salesforce".
  '(from|in|by|with|to|on|and) unknown': ['impact'],
  'breaks in unknown': [],
  'unknown .. unknown': ['impact'],
};

export const accountsFor = (intent: Intent, clause: Sentence): boolean =>
  Object.entries(ACCOUNTED).every(([said, intents]) => intents.includes(intent) || !clause.says(said));

export const areKin = (a: Intent, b: Intent): boolean =>
  a === b || KIN.some((kin) => kin.includes(a) && kin.includes(b));
