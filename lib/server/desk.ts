import type { VisibleLineage } from '@/lib/access/gate';
import { requirePermission, type Viewer } from '@/lib/access/viewer';
import { ask } from '@/lib/answers/ask';
import { isExport, personalDataIn } from '@/lib/answers/audited';
import { check } from '@/lib/answers/check/check';
import { edges } from '@/lib/answers/edges';
import { CHECK, type Check } from '@/lib/answers/shapes/check';
import type { Edge } from '@/lib/answers/shapes/edges';
import {
  OPERATIONS,
  type OperationInput,
  type OperationName,
  type OperationOutput,
} from '@/lib/answers/shapes/operations';
import type { ImportPreview } from '@/lib/answers/shapes/preview';
import { EDGES, parseInput, type OutputOf, type QuestionName } from '@/lib/answers/shapes/questions';
import { Problem } from '@/lib/model/errors';
import { may, type AuditAction, type Permission } from '@/lib/model/rights';
import { formatTime } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import { outside } from '@/lib/sources/files/walk';
import type { LineageEvent } from '@/lib/sources/openlineage/event';
import type { ImportOptions } from '@/lib/sync/import';
import type { ImportReport } from '@/lib/sync/import-report';
import type { SyncOptions, SyncReport } from '@/lib/sync/poll/sync';
import { agentsAreOff } from './agents';
import type { Backend } from './backend';
import type { ExportFormat } from './exports/export-format';
import { type ExportName, EXPORTS } from './exports/exports';
import { PERFORM } from './operations';
import type { Service } from './service';
import { previewImport } from './stewards/preview';
import { StewardLimits } from './stewards/steward-limits';
import { takenOver } from './stewards/taken-over';
import type { Reply } from './traffic/responses';

/**
 * A service as one viewer may use it. Routes and commands get nothing else, so each call is checked for its
 * permission, masked, and audited.
 */
export class Desk implements Backend {
  constructor(
    private readonly service: Service,
    readonly viewer: Viewer,
    /** Aborted once the caller has gone. */
    private readonly signal?: AbortSignal,
    private readonly isAgent = false,
  ) {}

  async forAgent(): Promise<Desk> {
    const desk = new Desk(this.service, this.viewer, this.signal, true);
    await desk.require('read', 'mcp');
    if (this.service.settings.mcp) return desk;
    await desk.record('refused', 'mcp', 'HEADWATER_MCP is off');
    throw agentsAreOff();
  }

  private record(action: AuditAction, subject: string, detail?: string): Promise<void> {
    const how = this.isAgent ? ['through an agent', detail ?? []].flat().join(': ') : detail;
    return this.service.records.audit.record(this.viewer, action, subject, how);
  }

  /** A route calls this itself only to refuse before it reads a body. */
  async require(permission: Permission, attempt: string): Promise<void> {
    if (!may(this.viewer, permission)) await this.record('refused', attempt);
    requirePermission(this.viewer, permission);
  }

  private async lineage(question: string): Promise<VisibleLineage> {
    await this.require('read', question);
    this.service.lastAskedAt = Date.now();
    return (await this.service.graph()).gate.open(this.viewer, this.signal);
  }

  private change<Result>(
    action: AuditAction,
    subject: string,
    work: () => Promise<Result>,
    detail?: string,
  ): Promise<Result> {
    return this.service.records.audit.recordChange(this.viewer, action, subject, work, detail);
  }

  async ask<Name extends QuestionName>(name: Name, input: object, asFile = false): Promise<OutputOf<Name>> {
    const answer = await ask(await this.lineage(name), name, input);
    const personal = personalDataIn(name, answer, this.service.settings.personalTagKeys);
    await Promise.all(personal.map((subject) => this.record('view_personal_data', subject, name)));
    if (asFile || isExport(name, input, answer)) await this.record('export', name, JSON.stringify(input));
    return answer;
  }

  async check(input: object): Promise<Check> {
    const answer = await check(await this.lineage('check'), parseInput(CHECK.input, input));
    const shown = [...new Set(answer.policies?.added.map(({ dataset }) => dataset))];
    if (shown.length > 0) await this.record('view_personal_data', shown.join(', '), 'check');
    return answer;
  }

  async *edges(input: object): AsyncIterable<Edge[]> {
    const pages = edges(await this.lineage('edges'), parseInput(EDGES.input, input));
    await this.record('export', 'edges', JSON.stringify(input));
    yield* pages;
  }

  async *export(name: ExportName, input: object, format: ExportFormat): AsyncIterable<string> {
    const pieces = await EXPORTS[name].stream(await this.lineage(name), input, format);
    await this.record('export', name, JSON.stringify(input));
    yield* pieces;
  }

  async operate<Name extends OperationName>(name: Name, input: object): Promise<OperationOutput<Name>> {
    const { needs, input: shape } = OPERATIONS[name];
    if (needs) await this.require(needs, name);
    return PERFORM[name](
      this.service,
      this.viewer,
      parseInput(shape, input) as OperationInput<Name>,
      this.signal,
    );
  }

  /** The options with which this viewer may import. */
  private async admitted(options: ImportOptions): Promise<ImportOptions> {
    const { service, viewer } = this;
    await this.require('declare', 'import');
    // A date could rewrite the past, or outrank all that an admin declares before it.
    if (options.asOf !== undefined) await this.require('administer', 'import --as-of');
    if (options.hide) await this.require('administer', 'import --hide');
    const admit = (await StewardLimits.of(viewer, service))?.admit;
    const admitAliases: ImportOptions['admitAliases'] = (aliases, rules) =>
      service.records.stitching.admitFile(viewer, aliases, rules, options.hide ?? false);
    return { ...options, admit, admitAliases, by: viewer.name };
  }

  /** `shown` names the files for the audit log, where the paths do not. */
  async import(paths: string[], options: ImportOptions, shown?: string[]): Promise<ImportReport> {
    const { service } = this;
    const admitted = await this.admitted(options);
    const subject = (shown ?? paths.map((path) => outside(options.under ?? '', path))).join(', ');
    const dated = options.asOf === undefined ? '' : ` as of ${formatTime(options.asOf)}`;
    // Two machines can have a file at one path.
    const mayCollide = options.under !== undefined && options.sender === undefined;
    const since = mayCollide ? (await service.store.head()).version : undefined;
    const how = options.hide ? 'with hide' : undefined;
    const report = await this.change('import', subject + dated, () => service.import(paths, admitted), how);
    if (since === undefined) return { ...report, taken_over: [] };
    return { ...report, taken_over: await takenOver(await this.lineage('import'), report, since) };
  }

  async preview(paths: string[], options: ImportOptions): Promise<ImportPreview> {
    const admitted = await this.admitted(options);
    return previewImport(this.service, this.viewer, paths, admitted, this.signal).catch(
      async (error: unknown) => {
        if (error instanceof Problem && error.code === 'forbidden')
          await this.record('refused', 'import --preview');
        throw error;
      },
    );
  }

  async sync(options: SyncOptions): Promise<SyncReport> {
    await this.require('administer', 'sync');
    const range = [options.from, options.to].flatMap((time) => (time === undefined ? [] : formatTime(time)));
    return this.change('sync', range.join(' to ') || 'system tables', () => this.service.sync(options));
  }

  async metrics(): Promise<Reply> {
    await this.require('monitor', 'metrics');
    const { metrics } = this.service;
    if (!metrics) throw new Problem('unavailable', 'Only a server has metrics.');
    return metrics.scrape();
  }

  /** Keeps, for a later release, pushed events that were not valid. */
  async keepRefused(values: unknown[]): Promise<void> {
    await this.require('push', 'lineage');
    this.service.unread.keepPushed(values, this.viewer.name);
  }

  async receive(events: LineageEvent[]): Promise<void> {
    await this.require('push', 'lineage');
    const subject = counted(events.length, 'OpenLineage event');
    return this.change('push', subject, () => this.service.receive(events));
  }
}
