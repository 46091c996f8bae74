import { text } from 'node:stream/consumers';
import { AuditLog } from '@/lib/access/audit-log';
import { Gate, type VisibleLineage } from '@/lib/access/gate';
import { unrestricted, type Viewer } from '@/lib/access/viewer';
import { ask } from '@/lib/answers/ask';
import { check } from '@/lib/answers/check/check';
import { edges } from '@/lib/answers/edges';
import { CHECK, type Check } from '@/lib/answers/shapes/check';
import type { Edge } from '@/lib/answers/shapes/edges';
import type { Health } from '@/lib/answers/shapes/overview';
import { EDGES, parseInput, type OutputOf, type QuestionName } from '@/lib/answers/shapes/questions';
import { type Decided, decideInput, purposeInput } from '@/lib/answers/shapes/stewards';
import { type RulePreview, STITCHING_OPERATIONS } from '@/lib/answers/shapes/stitching';
import { Lineage, type LineageOptions } from '@/lib/graph/lineage';
import { parsePolicies } from '@/lib/model/policy-file';
import type { ExportFormat } from '@/lib/server/exports/export-format';
import { type ExportName, EXPORTS } from '@/lib/server/exports/exports';
import { Stewardship } from '@/lib/server/stewards/stewardship';
import { Stitching } from '@/lib/server/stewards/stitching';
import type { Engine } from '@/lib/store/engine';
import { Store, type StoreOptions } from '@/lib/store/store';

export interface HeadwaterOptions extends LineageOptions, StoreOptions {
  engine: Engine;
  homeHost?: string;
  /** The text of a policy file. */
  policies?: string;
}

const OWNER = unrestricted('test', 'owner');

/** An open store on any engine, and the answers that it gives: to its owner, unless a viewer is named. */
export class Headwater {
  private constructor(
    readonly store: Store,
    readonly lineage: Lineage,
    private readonly gate: Gate,
  ) {}

  static async open(options: HeadwaterOptions): Promise<Headwater> {
    const store = await Store.open(options.engine, options);
    const lineage = await Lineage.follow(store, options);
    const policies = options.policies === undefined ? [] : parsePolicies(options.policies);
    return new Headwater(store, lineage, new Gate(lineage, undefined, options.homeHost, policies));
  }

  ask<Name extends QuestionName>(name: Name, input: object, viewer: Viewer = OWNER): Promise<OutputOf<Name>> {
    return ask(this.gate.open(viewer), name, input);
  }

  visible(): VisibleLineage {
    return this.gate.open(OWNER);
  }

  check(input: object, viewer: Viewer = OWNER): Promise<Check> {
    return check(this.gate.open(viewer), parseInput(CHECK.input, input));
  }

  edges(input: object, viewer: Viewer = OWNER): AsyncIterable<Edge[]> {
    return edges(this.gate.open(viewer), parseInput(EDGES.input, input));
  }

  async export(
    name: ExportName,
    input: object,
    format: ExportFormat,
    viewer: Viewer = OWNER,
  ): Promise<string> {
    return text(await EXPORTS[name].stream(this.gate.open(viewer), input, format));
  }

  private stewardship(): Stewardship {
    const { store, lineage, gate } = this;
    return new Stewardship(new AuditLog(store.engine), async () => ({ lineage, gate }));
  }

  decide(input: object, viewer: Viewer = OWNER): Promise<Decided> {
    return this.stewardship().decide(viewer, parseInput(decideInput, input));
  }

  statePurpose(input: object, viewer: Viewer = OWNER): Promise<{ summary: string }> {
    return this.stewardship().statePurpose(viewer, parseInput(purposeInput, input));
  }

  previewRule(input: object): Promise<RulePreview> {
    const { store, lineage, gate } = this;
    const stitching = new Stitching(
      new AuditLog(store.engine),
      async () => ({ lineage, gate }),
      async () => [],
    );
    return stitching.previewRule(OWNER, parseInput(STITCHING_OPERATIONS['preview-rule'].input, input));
  }

  health(): Health {
    return { status: 'ok', index: this.lineage.indexState };
  }

  /** Makes the answers include every batch committed so far. */
  refresh(): Promise<void> {
    return this.lineage.refresh();
  }

  indexReady(): Promise<void> {
    return this.lineage.indexLoaded;
  }

  async close(): Promise<void> {
    await this.lineage.close();
    await this.store.close();
  }
}
