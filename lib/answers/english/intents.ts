/** What a sentence asks for. The first rule that fits decides, so the more particular come first. */
import type { Sentence } from './sentence';

export const THINGS = 'tables|columns|jobs|dashboards|models|metrics|table|column|job|dashboard|model|metric';
const ACTORS = 'who|jobs|job';
const PLANNED = 'drop|rename|retype|change|dropped|renamed|changed';
const TROUBLE = 'wrong|symptom|broken|failing|fail|late|problem';
const CLEAN = 'personal|untagged|residual|C';

const KEEPS_IT = '(jobs|job|who|what) holds X fresh';
/** "What is `orders`?" */
export const ONLY_A_NAME = '^what [in] X$ & !(stop|unknown)';

const FEEDS_IT = [
  '^what breaks X$',
  'flows [directly|to|in] X',
  'X .. (takes|fed)',
  'X breaks by',
  'X .. (flows|filled|computed|written|reads) .. (from|on|with)',
  'X .. filled .. (of|by)',
  'from .. where .. X',
  'where .. X from$',
  'used [directly] (in|by|on|of|to) [in|by|on|of|to|fills|writes|computed|unknown] X',
  '(fed|fills|filled) [directly] X',
  `(${THINGS}) .. X .. of$`,
  'X .. reads & !reads by',
  '^what reads by X',
];
const IT_FEEDS = [
  `(flows|fed|filled|computed|written) [directly] (from|on|with) X`,
  '(fed|filled) [directly] by X',
  '(takes|used|reads) [directly|on|from|of|to] X',
  'X .. (flows|used|fills)',
  'flows X & where & !from & !to X',
  'where .. X .. (holds|reads|written to)',
];

/** These need something to be about. */
const ABOUT = {
  search: [
    'named & !(flows|takes|reads|writes|upstream|downstream|breaks|why|owner|fed)',
    'find [tables|columns|dashboards|jobs|table|column|of|with] X & !(where|upstream|downstream|lineage|personal|unused|owner|takes|flows|reads|writes|used|fed|cause|wrong)',
    'owner by X|(what|tables) [unknown] X [unknown] owner$ & !who',
    '(tables|columns|what) tagged [with] X & !personal',
    '^[what] (tables|table) [with|holds|column] X [column]$ & !(upstream|downstream|who|stop)',
    '^where X$',
  ],
  missing: [
    'missing & (lineage|upstream|downstream)',
    'not .. (lineage|upstream|downstream) & why',
    'lineage .. not & why',
    'lineage .. X & why & not',
    'X .. not [column] lineage|not [column] lineage',
    'lineage .. symptom & why',
    'why .. X missing$',
  ],
  erasure: ['erase', 'personal & drop & (who|where|holds|what) & !breaks'],
  record: ['record'],
  unused: [
    `(unused|not .. (used|reads|takes)) & (in|of|from|on) [place] X & !(takes|reads|used) (on|from|in) X`,
  ],
  violations: ['policy & !(formula|quality|computed)'],
  personalReaders: [`(${CLEAN}) & who & (reads|used|takes)`, `(${CLEAN}) & reads & !(holds|not)`],
  impact: [
    'breaks & !(why|cause|broken|upstream) & !^what breaks X$ & !^what [stop] changed & !X breaks by',
    'breaks & if',
    '(drop|rename|retype) [table|column|of] X & !(why|cause|wrong|symptom|changed|when|upstream)',
    'droppable',
    'happens & if',
    'typename .. typename & !(changed|why|cause)',
    'tell & if',
    'if X not (writes|written|run|flows)',
    `happens & when & (${PLANNED}|fail|failing|late|broken|wrong|down|not|values)`,
    `if & (${PLANNED}|fail|failing|late|down|values|typename) & !(why|cause) & !if .. changed (upstream|in|on|to)`,
    `(tell|fine|problem) & (drop|rename|retype|change) & !why & !X .. change$`,
    'me [to|unknown] (drop|dropped|rename|renamed|retype|change) & !how me & !(why|cause|wrong)',
    'X (dropped|renamed)$ & !what & !when & !why & !(wrong|cause)',
  ],
  cause: [
    'cause',
    'breaks & upstream & !changed',
    `why & (${TROUBLE}|not|drop|dropped|change|changed|up|down|missing|warned)`,
    '(wrong|broken) & !changed & !stop (who|where it takes|what it flows|what flows it)',
    'X .. symptom & !(how|quality|computed|formula|changed)',
    `problem & (what|unknown) & X & !quality & !upstream & with`,
  ],
  changes: [
    'changed|change|dropped|renamed|retype',
    `added (${THINGS}|upstream|downstream|lineage|in|to|on)|(${THINGS}) added`,
    'what happens (to|in|upstream|downstream)',
  ],
  personal: [CLEAN, 'protected'],
  failing: ['(failing|late|warned|broken) (in|of) X & !(why|quality)'],
  quality: ['^how X$', `quality|fine|fresh|late|failing|fail|warned|problem & !${KEEPS_IT}`],
  derivation: [
    'formula & !formula (takes|reads) X',
    'computed & !computed (from|on|with|takes) X',
    'how .. (filled|fills|written|fed|takes) & !X .. takes on',
    'how me X',
  ],
  provenance: [
    'provenance',
    'run & (writes|written|fills|filled|upstream|flows|fed)',
    'when .. (written|filled)',
  ],
  runs: ['run'],
  owner: ['owner', '^who (table|job|dashboard) X'],
  writers: [
    `(${ACTORS}) .. (writes|fills|filled|written) [to|in|of] X`,
    'writes [to|in|of] X|^what written to X',
    `X .. (written|filled) .. by & (${ACTORS})`,
    'X .. written & !where X written to',
    '(jobs|job) .. flows [to] X',
    'X writes$ & !what',
    KEEPS_IT,
  ],
  writes: [`X .. writes`, 'written by X'],
  readers: [
    `(${ACTORS}) .. (reads|takes|used) [from|of|to] X & !takes on`,
    '^[what] reads [from|of] X',
    'X .. reads by',
    'X reads$ & !what',
    'X unused',
    // Here "queries" is a verb.
    '^who jobs X$',
  ],
  // In "what is X upstream of?", the direction is X's own, and the answer lies the other way.
  isUpstream: ['X upstream (of|to)($| what)', 'X asSource', '^who upstream X$'],
  isDownstream: ['X downstream (of|from|on)($| what)'],
  up: [
    'upstream & !downstream',
    'lineage .. up|up .. lineage|hops up',
    ...FEEDS_IT.map((pattern) => `${pattern} & !downstream & !to where`),
  ],
  down: ['downstream', 'lineage .. down|down .. lineage|hops down', ...IT_FEEDS].map(
    (each) => `${each} & !upstream`,
  ),
  lineage: ['lineage', 'upstream & downstream & (and|or) & !(upstream|downstream) (tables|columns)'],
  tags: ['tags|tagged'],
  columns: ['(columns|schema|type|metrics) & !takes on', 'X .. column'].map(
    (each) => `${each} & !(how|flows)`,
  ),
  meaning: ['meaning'],
  details: ['describe', 'what X holds', 'where X holds', ONLY_A_NAME],
};

/** These are of the whole lakehouse, or of a part of it. */
const OVERALL = {
  record: ['record'],
  violations: ['policy'],
  personalReaders: ABOUT.personalReaders,
  personal: [CLEAN],
  unused: [
    'unused|droppable',
    'not .. (used|reads|takes)',
    `(${THINGS}|what) .. me .. drop`,
    `(${THINGS}) .. (breaks|fine) to drop`,
  ],
  coverage: ['coverage', '(missing|not) [in|column] lineage', 'lineage missing'],
  freshness: ['fresh & !(tables|jobs|dashboards|not)', 'lineage & (late|written|when)'],
  changes: ['changed|change|dropped|renamed|retype', `added & (${THINGS})`],
  failing: ['failing|fail|late|warned|broken|problem', 'quality', 'not fresh', '^[what] (wrong|breaks)$'],
};

export type Intent = keyof typeof ABOUT | keyof typeof OVERALL;

/** A meaning that weighs too much to be passed over, and the intents that account for it. */
const ONLY_FOR: Record<string, Intent[]> = {
  if: ['impact', 'erasure', 'unused'],
  why: ['cause', 'missing', 'quality', 'failing'],
  broken: ['cause', 'impact', 'quality', 'failing', 'changes', 'missing'],
  'wrong|cause': ['cause', 'impact', 'missing', 'changes', 'failing'],
  'drop|rename|retype': ['impact', 'changes', 'cause', 'unused', 'erasure', 'readers', 'down'],
  'fail|failing|late': ['impact', 'cause', 'quality', 'failing', 'changes', 'freshness', 'runs', 'search'],
  'changed|renamed': ['changes', 'cause', 'impact'],
};

function accounting(sentence: Sentence, intent: Intent | undefined): Intent | undefined {
  const isLeft = ([meaning, intents]: [string, Intent[]]): boolean =>
    sentence.says(meaning) && !intents.some((each) => each === intent);
  return Object.entries(ONLY_FOR).some(isLeft) ? undefined : intent;
}

export const intentAbout = (sentence: Sentence): Intent | undefined =>
  accounting(sentence, sentence.choose(ABOUT));
export const intentOverall = (sentence: Sentence): Intent | undefined =>
  accounting(sentence, sentence.choose(OVERALL));
