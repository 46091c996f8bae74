/** Power BI: semantic models as TMDL, `model.bim` or a template, and the reports of a project. */
import path from 'node:path';
import { groupBy } from '@/lib/model/multimap';
import { dashboardName, foldCase } from '@/lib/model/names';
import { Allowance } from '@/lib/sources/bi/allowance';
import { connectionIn } from '@/lib/sources/bi/connection';
import { consumerOf } from '@/lib/sources/bi/consumer';
import { partOfName, Register } from '@/lib/sources/bi/register';
import { NOTHING, ofColumn, ofRows, unknown } from '@/lib/sources/bi/trail';
import { inFile } from '@/lib/sources/files/walk';
import type { Context, Reading, Source, SourceFile } from '@/lib/sources/source';
import { AUTO_DATES, deriveModel, modelProcess, tableDataset } from './derive';
import { folderOf, jsonOf, kindOf, modelName, pathInReport, placeOf, projectName, wholeText } from './files';
import { databaseOf, type Model } from './model';
import { reportViews, textAt, type FieldFinder } from './report';
import { assembled, parseTmdl, type Assembled, type Declaration } from './tmdl';

const PBIX =
  'a .pbix file keeps its model in a closed format. In Power BI Desktop, choose File, Save as, Power BI project (.pbip), and import that folder.';
const REPORT_PARTS = /(?:^|\/)(?:definition\.pbir|report\.json|page\.json|visual\.json)$/;

interface ReadModel {
  name: string;
  model: Model;
}

async function databaseIn(files: SourceFile[]): Promise<Assembled> {
  const [first] = files;
  if (kindOf(first) !== 'tmdl')
    return inFile(first.input.path, async () => ({
      ...databaseOf(await jsonOf(first)),
      isWhole: true,
      missing: [],
    }));
  const declarations: Declaration[][] = [];
  for (const file of files)
    declarations.push(await inFile(file.input.path, async () => parseTmdl(await wholeText(file))));
  return inFile(first.input.path, async () => assembled(declarations.flat()));
}

/** Where the model is not in this import, the report's word is taken for its fields. */
function finderIn(name: string, model?: Model): FieldFinder {
  const keyOf = (table: string, field: string, hierarchy = ''): string =>
    foldCase(`${table}\0${field}\0${hierarchy}`);
  const columns = new Map<string, string>();
  for (const { name: table, ...own } of model?.tables ?? []) {
    for (const { name: hierarchy, levels } of own.hierarchies)
      for (const level of levels) columns.set(keyOf(table, level.name, hierarchy), level.column);
    for (const field of [...own.columns, ...own.measures]) columns.set(keyOf(table, field.name), field.name);
  }
  return (table, field, hierarchy) => {
    if (AUTO_DATES.test(table)) return NOTHING;
    const dataset = tableDataset(name, table);
    if (!model && hierarchy !== undefined)
      return unknown(
        `only the model says which columns the hierarchy ${hierarchy} has. Import both together.`,
        [ofRows(dataset)],
      );
    const column = model ? columns.get(keyOf(table, field, hierarchy)) : field;
    if (column !== undefined) return ofColumn(dataset, column);
    return unknown(`it uses ${table}[${field}], which is not in the model ${name}.`);
  };
}

class Project {
  private readonly register: Register;
  /** By folder. */
  private readonly models = new Map<string, ReadModel>();

  constructor(private readonly context: Context) {
    this.register = new Register(context);
  }

  async model(files: SourceFile[]): Promise<Reading> {
    const { name: stated, model, isWhole, missing } = await databaseIn(files);
    const file = files.find(({ input }) => /(?:^|[\\/])model\.tmdl$/i.test(input.path)) ?? files[0];
    const { input } = file;
    if (!isWhole && model.tables.length === 0)
      return {
        input,
        records: 0,
        facts: {},
        unread: ['It declares no model or table. Import the model’s whole folder.'],
      };
    const candidate = {
      input,
      noun: 'model',
      name: modelName(file, stated),
      place: placeOf(file),
      marks: model.tables.flatMap(({ name, lineageTag = name, columns, measures }) =>
        [...columns, ...measures].map((field) => `${lineageTag}/${field.name}`),
      ),
      isWhole,
      isPart: input.named && (!isWhole || missing.length > 0),
      nodeOf: modelProcess,
    };
    const remarks = missing.map(
      (table) => `The model lists the table ${table}, which none of its files declares.`,
    );
    return inFile(input.path, () =>
      this.register.read(candidate, async (name) => {
        this.models.set(folderOf(file), { name, model });
        return { ...(await deriveModel(name, model, this.context)), remarks };
      }),
    );
  }

  private modelOf(definition: unknown, folder: string): { name: string; model?: Model } | undefined {
    const relative = textAt(definition, 'datasetReference', 'byPath', 'path');
    const beside = relative && path.posix.join(folder, relative.replaceAll('\\', '/'), '.');
    if (beside) return this.models.get(beside) ?? { name: partOfName(projectName(beside)) };
    const connection = textAt(definition, 'datasetReference', 'byConnection', 'connectionString') ?? '';
    const stated = connectionIn(connection, 'sqloledb')?.database;
    const name = stated && partOfName(stated);
    return name ? ([...this.models.values()].find((each) => each.name === name) ?? { name }) : undefined;
  }

  async report(files: SourceFile[]): Promise<Reading> {
    const parts = new Map<string, unknown>();
    for (const file of files.filter((each) => REPORT_PARTS.test(pathInReport(each))))
      parts.set(pathInReport(file), await inFile(file.input.path, () => jsonOf(file)));
    const { input } = files.find((file) => pathInReport(file) === 'definition.pbir') ?? files[0];
    const place = placeOf(files[0]);
    return inFile(input.path, async () => {
      const of = this.modelOf(parts.get('definition.pbir'), place);
      const views = of && reportViews(parts, finderIn(of.name, of.model));
      const lack = of ? 'Its report.json is missing' : 'No definition.pbir names its model';
      if (!views) return { input, records: 0, facts: {}, unread: [`${lack}, so the report is left out.`] };
      const nodeOf = (name: string): string => dashboardName('powerbi', `${of.name}/${name}`);
      const candidate = {
        input,
        noun: 'report',
        name: projectName(place),
        place,
        marks: views.map(({ id }) => id),
        nodeOf,
      };
      return this.register.read(candidate, async (name) => ({
        datasets: [],
        consumers: [consumerOf({ name: nodeOf(name), label: name }, views, true, new Allowance())],
      }));
    });
  }
}

/** One file speaks for its folder. Each of the others counts as a record, so that none seems to be unread. */
function* withOthers(reading: Reading, files: SourceFile[]): Generator<Reading> {
  yield reading;
  for (const { input } of reading.records > 0 ? files : [])
    if (input !== reading.input) yield { input, records: 1, facts: {}, unread: [] };
}

export const powerbi: Source = {
  format: 'powerbi',
  recognises: (file) => kindOf(file) !== undefined,
  async *read(files, context) {
    const project = new Project(context);
    const groups = [...groupBy(files, placeOf).values()];
    for (const group of groups) {
      const [kind, { input }] = [kindOf(group[0]), group[0]];
      if (kind === 'pbix' && input.named) await inFile(input.path, () => Promise.reject(new Error(PBIX)));
      if (kind === 'pbix') yield { input, records: 0, facts: {}, unread: [`It is left out: ${PBIX}`] };
      else if (kind !== 'report') yield* withOthers(await project.model(group), group);
    }
    for (const group of groups)
      if (kindOf(group[0]) === 'report') yield* withOthers(await project.report(group), group);
  },
};
