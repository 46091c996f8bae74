import { groupBy } from '@/lib/model/multimap';
import { agentAt } from '@/test/support/agent';
import { Findings, isMarked, kindsIn, unknown } from './markers';
import { type Answered, each, evenly, type Plan } from './plan';
import { type Caller, titleOf } from './routes';

export const MCP_PATH = '/api/v1/mcp';

/** For each tool: of the calls that name a secret and of the others, beside those that show one first. */
const MOST_CALLS = 4;

interface ToolCall {
  name: string;
  input: object;
}

/** Each call that shows a kind of secret which neither it was sent nor an earlier one showed. */
function firstsOf(calls: Answered[]): Answered[] {
  const seen = new Set<string>();
  return calls.filter((call) => {
    const [{ size }, sent] = [seen, kindsIn(titleOf(call))];
    for (const kind of kindsIn(call.body)) if (!sent.includes(kind)) seen.add(kind);
    return seen.size > size || call.isRichest;
  });
}

function thinned(calls: Answered[]): Answered[] {
  const [innocent, marked] = [false, true].map((wanted) =>
    calls.filter((call) => isMarked(titleOf(call)) === wanted),
  );
  const some = [innocent, marked].flatMap((group) => evenly(group, MOST_CALLS));
  return [...new Set([...firstsOf([...innocent, ...marked]), ...some])];
}

/** Makes some of the plan's calls through each tool. A call that names a secret is made again about an unknown name. */
export async function crawlMcp({ url, cookie }: Caller, plan: Plan) {
  const { client, tools, call } = await agentAt(url + MCP_PATH, cookie ? { cookie } : {});
  const planned = groupBy(
    plan.reads.filter(({ query }) => query.format === undefined),
    ({ route }) => route.path.split('/').at(-1),
  );
  const calls = tools.flatMap(({ name }): ToolCall[] => {
    const own = planned.get(name) ?? [];
    if (name === 'check')
      return own.map(({ about }) => ({ name, input: { files: [{ path: 'a.sql', text: about }] } }));
    return thinned(own).map(({ query }) => ({ name, input: query }));
  });
  for (const { name: tool, input } of calls.filter(({ name }) => name === 'trace'))
    calls.push({ name: 'read-more', input: { tool, arguments: input, path: 'nodes' } });

  const findings = new Findings();
  findings.search(JSON.stringify([tools, client.getInstructions()]), 'the list of tools');
  const answered = new Set<string>();
  async function replyTo({ name, input }: ToolCall): Promise<string> {
    const { text, structuredContent, isError } = await call(name, input);
    if (!isError) answered.add(name);
    const received = `${isError} ${text} ${JSON.stringify(structuredContent)}`;
    findings.search(received, JSON.stringify({ name, input }), isError ? undefined : name);
    return received;
  }
  await each(calls, async (made) => {
    const [title, reply] = [JSON.stringify(made), await replyTo(made)];
    if (isMarked(title)) findings.compare(reply, await replyTo(JSON.parse(unknown(title))), title);
  });
  await client.close();
  return { findings, answered, tools: tools.map(({ name }) => name) };
}
