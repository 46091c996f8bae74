import type { QuestionName } from '@/lib/answers/shapes/questions';
import { withQuery } from '@/lib/model/addresses';
import type { Subjects } from './subjects';

/** The ways to ask one question. */
export interface Call {
  input: Record<string, string>;
  /** The words before the name, if it has a command. */
  command?: string;
  /** Of a page that asks it. */
  page: string;
  /** What must be typed there first. */
  typed?: string;
}

export function callsAbout(subjects: Subjects): Record<QuestionName, Call> {
  const { column: node, table, label, source, job, identifier, declaration, since, at, version } = subjects;
  const limit = '100';
  const listed = { limit };
  const ofColumn = { node, limit };
  const explore = (view: object = {}): string => withQuery('/explore', { node, ...view });
  const personal = (view: object): string => withQuery('/personal', view);
  const evidence = (piece: string, view: object = {}): string =>
    personal({ tab: 'evidence', piece, ...view });
  const [cause, details] = [withQuery('/cause', { node }), withQuery('/dataset', { node: table })];
  const question = `what feeds ${label}?`;
  return {
    overview: { input: {}, page: '/' },
    tree: { input: {}, page: '/' },
    search: { input: { q: label }, command: 'search', page: '/', typed: label },
    ask: { input: { q: question }, command: 'ask', page: '/', typed: question },
    trace: { input: ofColumn, command: 'trace', page: explore() },
    picture: { input: { node }, page: explore() },
    uses: { input: ofColumn, page: explore({ uses: true, list: 'uses' }) },
    expression: { input: { node }, page: explore({ selected: node }) },
    evidence: { input: { source, target: node }, page: explore({ selected: node, from: source }) },
    dataset: { input: { node: table }, page: details },
    process: { input: { node: job }, page: withQuery('/process', { node: job }) },
    badges: { input: { node: table }, page: explore() },
    quality: { input: { node: table }, command: 'quality', page: details },
    failing: { input: listed, command: 'quality', page: '/quality' },
    impact: { input: ofColumn, command: 'impact', page: withQuery('/impact', { node }) },
    cause: { input: { node }, command: 'cause', page: cause },
    provenance: { input: { node }, command: 'provenance', page: cause },
    derivation: { input: ofColumn, command: 'derivation', page: withQuery('/provenance', { node }) },
    changes: { input: {}, command: 'changes', page: '/changes' },
    diff: { input: { ...ofColumn, since }, command: 'diff', page: explore({ since }) },
    late: { input: { node, at, version }, page: explore({ at, version }) },
    unused: { input: listed, command: 'unused', page: '/unused' },
    coverage: { input: {}, command: 'coverage', page: '/operations?tab=missing' },
    missing: {
      input: { node: table },
      command: 'missing',
      page: withQuery('/operations', { tab: 'missing', node: table }),
    },
    pii: { input: listed, command: 'pii', page: '/personal' },
    'pii-flows': { input: {}, page: '/personal' },
    'pii-marks': { input: { node }, page: explore({ personal: true }) },
    'pii-violations': { input: listed, command: 'pii violations', page: personal({ tab: 'policies' }) },
    'pii-decisions': { input: listed, command: 'pii decisions', page: personal({ tab: 'review' }) },
    'pii-suggestions': { input: listed, command: 'pii suggestions', page: personal({ tab: 'review' }) },
    'pii-uses': { input: listed, command: 'pii uses', page: personal({ selected: identifier }) },
    'pii-record': { input: listed, command: 'pii record', page: evidence('record') },
    'pii-erasure': {
      input: { node: identifier, limit },
      command: 'pii erasure',
      page: evidence('erasure', { node: identifier }),
    },
    'pii-readers': { input: listed, command: 'pii readers', page: evidence('readers') },
    'pii-tags': { input: listed, command: 'pii tags', page: evidence('tags') },
    'loose-ends': { input: listed, command: 'loose-ends', page: '/systems' },
    matches: { input: listed, command: 'stitch matches', page: '/systems?tab=matches' },
    stitches: { input: listed, command: 'stitch history', page: '/systems?tab=aliases' },
    declarations: { input: {}, command: 'declared', page: '/systems?tab=declared' },
    declaration: {
      input: { node: declaration },
      command: 'declared show',
      page: withQuery('/systems', { tab: 'declared', open: declaration }),
    },
  };
}

/** The command line that makes the same request as `input`. */
export function argumentsOf(command: string, { node, q, ...options }: Call['input']): string[] {
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
  return [...command.split(' '), ...[node ?? q ?? []].flat(), ...flags];
}
