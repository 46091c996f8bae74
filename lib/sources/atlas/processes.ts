/** Gathers all that an import says of each process: its inputs, its outputs and how their columns map. */
import { outsideProcessName } from '@/lib/model/names';
import type { InputFile } from '@/lib/sources/files/walk';
import { isProcess, type End, type Entities, type Entity } from './entities';
import { mappingsOf, type Mapping } from './format';
import { isLabel, nameOfProcess } from './naming';

/** Columns that feed others, as Hive's hook records them. */
export interface ColumnStep {
  inputs: End[];
  outputs: End[];
  isCopy: boolean;
  expression: string | undefined;
}

export interface Process {
  name: string;
  input: InputFile;
  entity?: Entity;
  label?: string;
  /** Our names, by qualified name. */
  inputs: Map<string, string>;
  outputs: Map<string, string>;
  mappings: Mapping[];
  steps: Map<string, ColumnStep>;
  /** Whether this is all of it, and so may end what was said before. */
  isWhole: boolean;
  faults: Set<string>;
}

/** Who states the edges that Purview keeps between two datasets, with no process. */
const DIRECT = outsideProcessName('atlas', 'direct-lineage');

const isColumnLineage = ({ typeName }: Entity): boolean => /column_lineage$/i.test(typeName);

export class Processes {
  readonly all = new Map<string, Process>();
  /** Relations to an entity that no file has. */
  readonly loose = new Map<InputFile, number>();

  constructor(private readonly entities: Entities) {
    const processes = [...entities.all()].filter(isProcess);
    for (const entity of processes) if (!isColumnLineage(entity)) this.addEntity(entity);
    for (const entity of processes)
      if (isColumnLineage(entity) && !entity.isDeleted) this.addColumnLineage(entity);
    for (const { from, to, columnMapping, origin } of entities.relations) {
      const [source, target] = [entities.find(from, origin), entities.find(to, origin)];
      if (!source || !target) this.loose.set(origin.input, (this.loose.get(origin.input) ?? 0) + 1);
      else if (!source.isDeleted && !target.isDeleted)
        this.addRelation(source, target, columnMapping, origin.input);
    }
  }

  private named(key: string, name: string, input: InputFile): Process {
    const process = this.all.get(key) ?? {
      name,
      input,
      inputs: new Map(),
      outputs: new Map(),
      mappings: [],
      steps: new Map(),
      isWhole: false,
      faults: new Set(),
    };
    this.all.set(key, process);
    return process;
  }

  /** Column lineage belongs to its statement's process, whose qualified name its own starts with. */
  private of(entity: Entity): Process {
    const { attributes, origin, qualifiedName } = entity;
    const parent = (): string =>
      (attributes.query && this.entities.find(attributes.query, origin)?.qualifiedName) ??
      qualifiedName.replace(/:[^:]*$/, '');
    const key = isColumnLineage(entity) ? parent() : qualifiedName;
    return this.named(key, nameOfProcess(key), origin.input);
  }

  private addEnd(
    process: Process,
    owner: Entity,
    side: 'inputs' | 'outputs',
    entity: Entity | undefined,
  ): void {
    const end = entity && this.entities.endOf(entity);
    if (!entity || !end) {
      process.isWhole = false;
      process.faults.add(
        `One of its ${side} is ${entity ? 'no dataset or column that can be named' : 'in no file of this import'}.`,
      );
    } else if (end.column === undefined) process[side].set(entity.qualifiedName, end.dataset);
    else {
      const { expression, depenendencyType } = owner.attributes;
      const step = process.steps.get(owner.qualifiedName) ?? {
        inputs: [],
        outputs: [],
        isCopy: depenendencyType === 'SIMPLE',
        expression,
      };
      process.steps.set(owner.qualifiedName, step);
      step[side].push(end);
    }
  }

  private addEnds(process: Process, entity: Entity): void {
    for (const side of ['inputs', 'outputs'] as const)
      for (const each of this.entities.linked(entity, side)) this.addEnd(process, entity, side, each);
  }

  private addMappings(process: Process, attribute: unknown): void {
    const mappings = mappingsOf(attribute);
    process.mappings = process.mappings.concat(mappings ?? []);
    if (!mappings) process.faults.add('Its columnMapping is no JSON list of sources and sinks.');
  }

  private addEntity(entity: Entity): void {
    if (this.entities.named(entity.qualifiedName) !== entity && entity.isDeleted) return;
    const process = this.of(entity);
    const { name, operationType, inputs, outputs, columnMapping } = entity.attributes;
    process.entity = entity;
    process.isWhole = entity.isDeleted || (entity.detail === 2 && Boolean(inputs && outputs));
    if (entity.isDeleted) return;
    process.label = [name, operationType, entity.typeName].find(isLabel);
    this.addEnds(process, entity);
    this.addMappings(process, columnMapping);
    if (this.entities.linked(entity, 'columnLineages').every((each) => each?.detail === 2)) return;
    process.isWhole = false;
    process.faults.add('Some of its column lineage is in no file of this import.');
  }

  private addColumnLineage(entity: Entity): void {
    const process = this.of(entity);
    // Without that list, there may be more.
    process.isWhole &&= Boolean(process.entity?.isDeleted || process.entity?.attributes.columnLineages);
    if (!process.entity?.isDeleted) this.addEnds(process, entity);
  }

  private addRelation(source: Entity, target: Entity, columnMapping: unknown, input: InputFile): void {
    const [fromProcess, toProcess] = [isProcess(source), isProcess(target)];
    // One activity that follows another moves no data.
    if (fromProcess && toProcess) return;
    if (fromProcess) return this.addEnd(this.of(source), source, 'outputs', target);
    if (toProcess) return this.addEnd(this.of(target), target, 'inputs', source);
    const process = this.named(`${source.qualifiedName}\0${target.qualifiedName}`, DIRECT, input);
    process.label = 'Direct lineage';
    this.addEnd(process, target, 'inputs', source);
    this.addEnd(process, target, 'outputs', target);
    this.addMappings(process, columnMapping);
  }
}
