/** Questions that are not for Ask, whatever they name. */
import { THINGS } from './intents';
import type { Sentence } from './sentence';

const ORDERS =
  'add|alter|assign|backfill|build|cancel|change|create|delete|deploy|disable|draft|drop|erase|fix|generate|insert|' +
  'kick|load|make|mark|mask|move|pause|purge|refresh|remove|rename|re ?run|restart|restore|retry|run|select|send|set|' +
  'start|stop|tag|trigger|truncate|undo|update|wipe|write';
/** "How do I retire it?" asks for the impact, but "retire it" is an order. */
const CHANGES =
  'cast|convert|decommission|deprecate|edit|get rid|kill|modify|narrow|nuke|recalculate|recast|recompute|redefine|' +
  'restate|retire|retype|sunset|switch|tweak|widen';
const POLITE =
  '(?:(?:just|now|hey|ok|okay|yes|and|then|go|lets|(?:can|could|would|will) (?:you|someone|somebody)|i (?:want|need) you to) )*';
const ORDER = new RegExp(
  `(?:^|, |\\b(?:so|please|pls|kindly|go ahead and) )${POLITE}(?:${ORDERS}|${CHANGES}|mind \\w+ing (?=X))\\b(?! (?:history|log|impact|status|(?<!rid )of|sure))`,
);
const HOW_TO = new RegExp(`\\bhow (?:(?:do|can|should) (?:i|we)|to) (?!erase|fix)(?:${ORDERS})\\b`);
const WATCH = /\b(?:(?:alert|notify|ping|warn) me (?:if|when)|me when .*(?:changes|fails|breaks))\b/;
const FORECAST =
  /\b(?:will|going to|likely to)\b(?: \w+){0,5} (?:fail|finish|succeed|run|be (?:late|ready|done|fixed))\b/;

const ORDER_OF_RUNS = /\b(?:runs?|running|ran) (?:after|before) (?:the )?(?:job |pipeline )?X/;

const BEYOND = [
  'beyond & !(wrong|cause|breaks|erase|record|personal|changed) & !why .. (symptom|drop|dropped|missing|not)',
  'values (in|of) X & !(if|breaks|wrong|why|cause|change|changed|takes|flows|computed|from|where|upstream|lineage)',
];
const NEGATIONS = [
  'but',
  'me not lineage',
  'not [directly] (takes|flows|fed) .. X & !(why|if|breaks)',
  'not (upstream|downstream) of X & !why',
  `(what|who) [${THINGS}] not (writes|fills|owner|breaks|changed|change|dropped|renamed|failing|fail|late|broken|personal)`,
  `(what|who) [${THINGS}] not reads [from] X`,
  'columns .. X not (tagged|tags) & !(personal|C|why)',
];
/** These ask about what another answer lists, as in "who owns what feeds X?". */
const TWO_STEPS = [
  'owner .. (upstream|downstream|flows|takes|reads|writes|fills) .. X & !(if|breaks|tell)',
  'downstream & (failing|late|broken|quality) & !(if|when|breaks|why|cause)',
  '(drop|rename|retype) (upstream|downstream) of X',
  'flows (job|jobs) .. (writes|fills|reads) .. X',
];

export function refusalOf(sentence: Sentence): string | undefined {
  const text = sentence.spokenText();
  const isOrder =
    ORDER.test(text) && !sentence.says('breaks|happens|if|tell|what|where|who|why|when|stop .. fine');
  if (isOrder || HOW_TO.test(text) || WATCH.test(text))
    return 'Ask answers questions about lineage, and changes nothing.';
  if (FORECAST.test(text) && !sentence.says('if|breaks|when .. (drop|rename|change)')) return NO_FORECAST;
  if (/\b(?:as of(?! now| today)|as things stood)\b/.test(text)) return UNKNOWN_TIME;
  if (sentence.says(...BEYOND))
    return 'Headwater knows how data flows, but not its values, size, cost or speed, or who may read it.';
  if (sentence.says(...NEGATIONS))
    return 'Ask cannot leave things out. Ask for all of it, and filter the list.';
  if (sentence.says(...TWO_STEPS)) return TWO_QUESTIONS;
  if (ORDER_OF_RUNS.test(text))
    return 'Headwater knows how data flows, but not the order of runs. Ask what a job reads or writes.';
}

export const TWO_QUESTIONS = 'That takes two questions. Ask for the list, and then about one thing in it.';
export const UNKNOWN_TIME = 'That time is not understood. Write it as Tuesday, 5 March or 2026-03-05.';
export const NO_FORECAST = 'Headwater knows what has happened, and foretells nothing.';
