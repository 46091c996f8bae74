/** Follows the links of one job, or of one use of a shared container, back from each of its targets. */
import { Problem } from '@/lib/model/errors';
import { pause } from '@/lib/model/turns';
import type { Context } from '@/lib/sources/source';
import { derivedValue, inputsOf } from '@/lib/sql-lineage/derive/value';
import {
  CONTAINER,
  sameName,
  settingOf,
  VIEW,
  type Design,
  type Link,
  type Settings,
  type Stage,
} from './design';
import { endpointOf, isEndpoint } from './endpoint';
import { Inputs } from './inputs';
import type { Library } from './library';
import { Parameters } from './parameters';
import { outputOf, prepare } from './processing';
import { labelOf, Rows, type Origins } from './rows';
import { ruleFor } from './stage-rules';
import { readRows, scriptedRows, unknownTarget, writtenRows, type Transfer, type Written } from './transfers';

const PROPAGATION = 'Runtime column propagation is on, so columns that the job does not list may flow too.';

const MAX_NESTING = 32;
/** Against containers that each use the next twice. */
const COST_OF_A_STAGE = 200;

export interface Job {
  project: string;
  library: Library;
  origins: Origins;
  context: Context;
}

/** A container from both sides. A local one's stages are on the canvas that holds it. */
interface Boundary {
  outside: Canvas;
  stage: Stage;
  inside: Canvas;
  view?: Stage;
}

/** The link inside a container that a link to or from its stage goes on as. */
function inner(link: Link, { stage, view }: Boundary): Link | undefined {
  const enters = link.to === stage;
  const name = settingOf(enters ? link.atTarget : link.atSource, 'partnerlink') ?? link.name;
  return (enters ? view?.outputs : view?.inputs)?.find((each) => sameName(each.name, name));
}

export class Canvas {
  private readonly rows = new Map<Link, Rows | undefined>();
  private readonly inputs = new Map<Stage, Inputs>();
  private readonly boundaries = new Map<Stage, Boundary | undefined>();

  constructor(
    private readonly job: Job,
    private readonly design: Design,
    private readonly parameters: Parameters,
    /** Where a shared container is used. */
    private readonly user?: { canvas: Canvas; stage: Stage; nesting: number },
  ) {
    job.origins.budget.spend(COST_OF_A_STAGE * (design.stages.length + 1));
  }

  /** What each stage leaves behind. Rows that lead nowhere come without a dataset. */
  async *written(): AsyncGenerator<Written> {
    for (const stage of this.design.stages) {
      const title = this.titleOf(stage);
      if (stage.isTorn) yield { rows: this.nothing(`A link of stage ${title} has no other end.`) };
      if (isEndpoint(stage)) yield* this.writtenBy(stage);
      else if (stage.type === CONTAINER) yield* this.writtenWithin(stage);
      else if (stage.type !== VIEW && stage.outputs.length === 0) {
        const gap = `Stage ${title} is of type ${stage.type}, which is not read, so what it writes is not known.`;
        for (const link of stage.inputs) {
          const rows = await this.rowsOn(link);
          yield ruleFor(stage.type) ? { rows } : unknownTarget(rows, gap);
        }
      }
    }
  }

  private async *writtenBy(stage: Stage): AsyncGenerator<Written> {
    for (const link of stage.inputs) {
      const [transfer, rows] = [await this.transfer(stage, link, link.atTarget), await this.rowsOn(link)];
      yield* transfer ? await writtenRows(transfer, rows) : [unknownTarget(rows, this.damaged(stage))];
    }
    const [link] = [...stage.inputs, ...stage.outputs];
    const own = link?.to === stage ? link.atTarget : link?.atSource;
    const transfer = link && (await this.transfer(stage, link, own));
    if (transfer) yield* await scriptedRows(transfer);
  }

  private async *writtenWithin(stage: Stage): AsyncGenerator<Written> {
    const boundary = this.boundaryOf(stage);
    if (boundary && boundary.inside !== this) yield* boundary.inside.written();
    const lost = stage.inputs.filter((link) => !boundary || !inner(link, boundary));
    for (const link of lost) yield unknownTarget(await this.rowsOn(link), this.impassable(stage, link));
    if (!boundary && stage.inputs.length === 0) yield { rows: this.nothing(this.impassable(stage)) };
  }

  private titleOf({ name }: Stage): string {
    return this.user ? `${this.user.canvas.titleOf(this.user.stage)}.${name}` : name;
  }

  private damaged(stage: Stage): string {
    return `The properties of stage ${this.titleOf(stage)} are not well-formed XML.`;
  }

  private impassable(stage: Stage, link?: Link): string {
    const shared = settingOf(stage.settings, 'containername');
    return shared && !this.boundaryOf(stage)
      ? `Stage ${this.titleOf(stage)} uses the shared container ${shared}, which is not in this import.`
      : `It is not known where ${link ? `link ${link.name}` : 'the job'} goes on in container ${this.titleOf(stage)}.`;
  }

  /** Columns without a source. */
  private nothing(gap?: string, link?: Link, parents?: Rows[]): Rows {
    const rows = new Rows(this.job.origins, parents);
    if (gap) rows.gaps.push(gap);
    for (const { name } of link?.columns ?? [])
      rows.set(name, derivedValue(labelOf(name, link && this.titleOf(link.from), name), []));
    return rows;
  }

  private async transfer(stage: Stage, link: Link, own: Settings): Promise<Transfer | undefined> {
    const { parameters, job } = this;
    const endpoint = await endpointOf(stage, own, parameters, job.project);
    return endpoint && { ...job, endpoint, link, title: this.titleOf(stage), parameters };
  }

  private boundaryOf(stage: Stage): Boundary | undefined {
    if (!this.boundaries.has(stage)) this.boundaries.set(stage, this.open(stage));
    return this.boundaries.get(stage);
  }

  private open(stage: Stage): Boundary | undefined {
    const { job } = this;
    const shared = settingOf(stage.settings, 'containername');
    if (!shared) {
      const view = this.design.stages.find(({ id }) => id === settingOf(stage.settings, 'view'));
      return { outside: this, stage, inside: this, view };
    }
    const design = job.library.containerNamed(job.project, shared);
    if (!design) return undefined;
    const nesting = (this.user?.nesting ?? 0) + 1;
    if (nesting > MAX_NESTING)
      throw new Problem('too_large', `Its containers nest over ${MAX_NESTING} deep.`);
    const parameters = new Parameters(
      design,
      this.parameters.surroundings,
      this.parameters.passed(stage.arguments, true),
    );
    const inside = new Canvas(job, design, parameters, { canvas: this, stage, nesting });
    const view = design.stages.find(({ id, type }) => type === VIEW && id === (design.view ?? id));
    return { outside: this, stage, inside, view };
  }

  private boundaryAround(view: Stage): Boundary | undefined {
    const local = this.design.stages.find(
      ({ type, settings }) =>
        type === CONTAINER && settingOf(settings, 'view') === view.id && !settings.has('containername'),
    );
    return local ? this.boundaryOf(local) : this.user?.canvas.boundaryOf(this.user.stage);
  }

  private async rowsOn(link: Link): Promise<Rows> {
    if (this.rows.has(link))
      return this.rows.get(link) ?? this.nothing(`Link ${link.name} leads back to itself.`, link);
    this.rows.set(link, undefined);
    // It also goes on from a fresh stack, so that a chain of stages may be of any length.
    await pause();
    const rows = await this.leaving(link.from, link);
    if (link.propagates) rows.gaps.push(PROPAGATION);
    if (link.from.isTorn) rows.gaps.push(`A link of stage ${this.titleOf(link.from)} has no other end.`);
    rows.uses.push({ use: 'sort', inputs: inputsOf(link.sortKeys.flatMap((key) => rows.get(key) ?? [])) });
    this.rows.set(link, rows);
    return rows;
  }

  private async leaving(stage: Stage, link: Link): Promise<Rows> {
    if (stage.type === CONTAINER || stage.type === VIEW) return this.crossing(stage, link);
    if (isEndpoint(stage)) return this.readFrom(stage, link);
    if (stage.inputs.length > 0 || stage.type === 'CTransformerStage')
      return outputOf(await this.inputsOf(stage), link);
    const generates = /Generator/.test(stage.type) || stage.isTorn;
    const gap = `Stage ${this.titleOf(stage)} is of type ${stage.type}, which is not read, so what it reads is not known.`;
    return this.nothing(generates ? undefined : gap, link);
  }

  private async inputsOf(stage: Stage): Promise<Inputs> {
    const known = this.inputs.get(stage);
    if (known) return known;
    const rows = new Map<Link, Rows>();
    for (const link of stage.inputs) rows.set(link, await this.rowsOn(link));
    const inputs = new Inputs(stage, this.titleOf(stage), rows, this.parameters, this.job.origins);
    prepare(inputs);
    this.inputs.set(stage, inputs);
    return inputs;
  }

  private async readFrom(stage: Stage, link: Link): Promise<Rows> {
    // The reject link of a source has no settings of its own.
    const main = link.role === 'reject' ? stage.outputs.find(({ role }) => role !== 'reject') : link;
    const transfer = await this.transfer(stage, link, (main ?? link).atSource);
    if (!transfer) return this.nothing(this.damaged(stage), link);
    // All that leaves a parallel target is rows that it refused.
    const isRefusal =
      link.role === 'reject' || (stage.type.endsWith('PX') && transfer.endpoint.written('context') === '2');
    if (isRefusal && stage.inputs.length > 0) {
      const place = Number(settingOf(link.atSource, 'rejectfromlink'));
      return this.carried(link, await this.rowsOn(stage.inputs[place] ?? stage.inputs[0]), false);
    }
    const stream =
      link.role === 'reference' ? link.to.inputs.find(({ role }) => role === 'stream') : stage.inputs.at(0);
    const isSparse =
      stream &&
      [stage.settings, link.atSource].some((each) => /ORCHESTRATE\./i.test([...each.values()].join()));
    return readRows(transfer, isSparse ? await this.rowsOn(stream) : undefined);
  }

  private async crossing(stage: Stage, link: Link): Promise<Rows> {
    const isEntry = stage.type === VIEW;
    const boundary = isEntry ? this.boundaryAround(stage) : this.boundaryOf(stage);
    const other = isEntry
      ? boundary?.stage.inputs.find((each) => inner(each, boundary) === link)
      : boundary && inner(link, boundary);
    if (!boundary || !other) {
      // All that enters may decide what leaves, but no column can be followed.
      const parents: Rows[] = [];
      if (!isEntry) for (const input of stage.inputs) parents.push(await this.rowsOn(input));
      return this.nothing(
        (boundary?.outside ?? this).impassable(boundary?.stage ?? stage, link),
        link,
        parents,
      );
    }
    return this.carried(link, await (isEntry ? boundary.outside : boundary.inside).rowsOn(other), true);
  }

  /** The same rows on another link. Without `strictly` it may add columns, as for an error's code. */
  private carried(link: Link, from: Rows, strictly: boolean): Rows {
    const rows = this.nothing(undefined, link, [from]);
    for (const { name } of link.columns.length > 0 ? link.columns : from.columns.values()) {
      const value = from.get(name);
      if (value) rows.set(name, value);
      else if (strictly)
        rows.gaps.push(`Column ${name} of link ${link.name} is not on the other side of its container.`);
    }
    if (link.propagates) rows.propagated = from;
    return rows;
  }
}
