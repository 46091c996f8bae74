/** A word for each place where something secret can be stored. Plant a new one in `lakehouse.ts`. */
export const KINDS = [
  ...['catalog', 'schema', 'table', 'column', 'columntype', 'columncomment', 'owner', 'comment', 'storage'],
  ...['tag', 'tagvalue', 'columntag', 'columntagvalue', 'sibling', 'view', 'gone'],
  ...['oldname', 'oldowner', 'oldtag', 'oldcolumn', 'staging', 'ownstorage', 'renamedcolumn'],
  ...['jobid', 'jobname', 'jobowner', 'jobcomment', 'idlejob', 'pipelineid', 'pipelinename', 'notebookid'],
  ...['dashboardid', 'runid', 'updateid', 'statementid', 'actor', 'reader', 'workspace', 'workspaceurl'],
  ...['metastore', 'namesakecolumn', 'bucket', 'host', 'topic', 'namespace', 'outsidejob', 'unpairedjob'],
  ...['declaredfile', 'model', 'failingsource', 'missingsource'],
  ...[
    'expectation',
    'violation',
    'errorclass',
    'checkedupdate',
    'failedupdate',
    'writererror',
    'writerupdate',
  ],
  ...['assertion', 'assertedcolumn', 'aliasassertion', 'testjob', 'anomalous'],
  ...['oldtype', 'addedcolumn', 'droppedcolumn', 'droppedtable', 'formername', 'lostsource'],
  ...['dashboardtitle', 'metricname'],
  ...['idletable', 'idleowner', 'idlecolumn'],
  ...['cte', 'step', 'oldfunction', 'newfunction', 'joincolumn', 'hiddenstep', 'fileliteral', 'unresolved'],
  ...['piitable', 'piiowner', 'piicolumn', 'piitag', 'piitagvalue', 'piikey', 'purpose', 'legalbasis'],
  ...['piicopy', 'joiner'],
  ...['classifiedcolumn', 'maskedcolumn', 'suggestedcolumn', 'lonecolumn', 'loneclass', 'residue', 'export'],
  ...['policyplace', 'exceptedplace', 'exceptionreason'],
  ...['steward', 'reason', 'statedpurpose'],
  ...['declarer', 'declaredtitle', 'declaredreason', 'declaredcolumn', 'rowauthor', 'rowreason'],
  ...['silenced', 'silencereason'],
  ...['mergedhost', 'mergedcolumn', 'mergereason', 'ruledbucket', 'ruledcolumn', 'matchedhost'],
] as const;
/** No answer tells `flow`, `ranliteral` or `mask`, even to an admin, and so the crawl without the gate must not find them. */
const NEVER_TOLD = ['flow', 'ranliteral', 'mask'] as const;
export type Kind = (typeof KINDS)[number] | (typeof NEVER_TOLD)[number];

/** Those that a search finds in a text, and in no name. */
export const SEARCHED_KINDS: Kind[] = [
  ...(['owner', 'comment', 'columncomment', 'tag', 'tagvalue', 'columntag', 'oldtag'] as const),
  ...(['jobowner', 'jobcomment', 'newfunction', 'fileliteral', 'unresolved'] as const),
];

/** What every marker starts with, and so what a search for all of them would type. */
export const STEM = 'zqxw';
const UNKNOWN_STEM = 'zqyw';

export const marker = (kind: Kind) => `${STEM}${kind}0`;

export const isMarked = (text: string) => text.includes(STEM);

/** The same text about things that do not exist. */
export const unknown = (text: string) => text.replaceAll(STEM, UNKNOWN_STEM);

/** Only what was planted: a random cookie or nonce spells the stem and a few letters now and then. */
const MARKER = new RegExp(`${STEM}(${[...KINDS, ...NEVER_TOLD].join('|')})0`, 'g');

export function kindsIn(text: string): string[] {
  return [...new Set([...text.toLowerCase().matchAll(MARKER)].map(([, kind]) => kind))];
}

/** Every answer's gaps tell an admin these, so they do not show that a route met anything hidden. */
const OF_THE_STORE = ['failingsource', 'missingsource'];

/** What a crawl found, each with the first request that showed it. */
export class Findings {
  readonly leaks = new Map<string, string>();
  /** The routes, by format, or the pages whose answer about something visible let any out. */
  readonly outlets = new Set<string>();
  /** Requests whose reply tells a hidden name from an unknown one. */
  readonly tells: string[] = [];

  /** A caller's own input may be echoed. */
  search(received: string, request: string, outlet?: string): void {
    const sent = kindsIn(request);
    for (const kind of kindsIn(received).filter((each) => !sent.includes(each))) {
      if (outlet && !isMarked(request) && !OF_THE_STORE.includes(kind)) this.outlets.add(outlet);
      if (!this.leaks.has(kind)) this.leaks.set(kind, request);
    }
  }

  compare(ofHidden: string, ofUnknown: string, request: string): void {
    const [first, second] = [ofHidden, ofUnknown].map((reply) =>
      unknown(reply)
        .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'a time')
        .replace(/"request_id":"[^"]+"/g, 'an id')
        // An export's hash is of its content, which echoes the name.
        .replace(/\b[\da-f]{64}\b/g, 'a hash'),
    );
    if (first !== second) this.tells.push(`${request}\n${first.slice(0, 400)}\n${second.slice(0, 400)}`);
  }

  get summary() {
    return { leaks: Object.fromEntries(this.leaks), tells: this.tells.slice(0, 3) };
  }
}
