import { groupBy } from '@/lib/model/multimap';
import { Findings, isMarked, unknown } from './markers';
import { each, evenly, type Plan } from './plan';
import { type Call, type Caller, outletOf, type Route, send, titleOf } from './routes';

/** A refusal is framed in another way if it comes before the end of the request's body. */
const FRAMING = ['connection', 'keep-alive', 'content-length', 'transfer-encoding'];
/** Headers that differ between any two replies. */
const VARYING = ['date', 'content-security-policy', 'x-request-id', ...FRAMING];

/** A route that turns the caller away for their role does so before it reads a name. */
const CALLS_IF_BARRED = 4;

function aboutUnknown({ route, ...input }: Call): Call {
  return { ...JSON.parse(unknown(JSON.stringify({ query: input.query, about: input.about }))), route };
}

/** Makes the calls of the plan as one caller. A call that names a secret is made again about an unknown name. */
export async function crawlApi(caller: Caller, plan: Plan, mayCall: (route: Route) => boolean) {
  const [reads, others] = [plan.reads, plan.others].map((calls: Call[]) =>
    [...groupBy(calls, ({ route }) => route)].flatMap(([route, own]) =>
      mayCall(route) ? own : evenly(own, CALLS_IF_BARRED),
    ),
  );
  const findings = new Findings();
  const statuses = new Map<Route, Set<number>>();

  async function replyTo(call: Call): Promise<string> {
    const { status, headers, body } = await send(caller, call);
    statuses.set(call.route, (statuses.get(call.route) ?? new Set<number>()).add(status));
    findings.search(
      JSON.stringify(headers) + body,
      titleOf(call),
      status === 200 ? outletOf(call) : undefined,
    );
    return [status, body, ...Object.entries(headers).filter(([name]) => !VARYING.includes(name))].join(' ');
  }

  async function make(call: Call): Promise<void> {
    const reply = await replyTo(call);
    if (isMarked(titleOf(call))) findings.compare(reply, await replyTo(aboutUnknown(call)), titleOf(call));
  }

  const namesSecret = (call: Call) => isMarked(titleOf(call));
  await each(reads, make);
  // These change nothing, so their order does not matter.
  await each(others.filter(namesSecret), make);
  for (const call of others.filter((call) => !namesSecret(call))) await make(call);
  // What the caller changed must have uncovered nothing.
  const hasChanged = others.some(({ route }) => route.method !== 'GET' && statuses.get(route)!.has(200));
  await each(hasChanged ? reads.filter(({ query }) => Object.keys(query).length <= 1) : [], make);
  return { findings, statuses };
}
