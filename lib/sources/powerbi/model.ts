/** A semantic model in the shape of `model.bim`, which TMDL is read into too. */
import { z } from 'zod';
import { checkedAs } from '@/lib/model/json';
import { MAX_NAME_LENGTH } from '@/lib/model/names';

const name = z
  .string()
  .min(1)
  .max(MAX_NAME_LENGTH / 4);
const text = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join('\n'))]);
const word = z.string().toLowerCase().optional();
const list = <Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> =>
  z.array(item).default([]);
const formula = z.object({ name, expression: text.default(''), description: text.optional() });

const column = z.object({
  name,
  type: word,
  dataType: z.string().optional(),
  sourceColumn: z.string().optional(),
  expression: text.optional(),
  description: text.optional(),
});

const partition = z.object({
  name: z.string().default(''),
  mode: word,
  source: z
    .object({
      type: word,
      expression: text.optional(),
      query: text.optional(),
      dataSource: z.string().optional(),
      entityName: z.string().optional(),
      schemaName: z.string().optional(),
      expressionSource: z.string().optional(),
    })
    .default({}),
});

const table = z.object({
  name,
  description: text.optional(),
  lineageTag: z.string().optional(),
  columns: list(column).transform((columns) => columns.filter(({ type }) => type !== 'rownumber')),
  measures: list(formula),
  partitions: list(partition),
  hierarchies: list(z.object({ name, levels: list(z.object({ name, column: name })) })),
  refreshPolicy: z.object({ sourceExpression: text.optional() }).optional(),
  calculationGroup: z.object({ calculationItems: list(formula) }).optional(),
});

const dataSource = z.object({
  name,
  connectionString: z.string().optional(),
  provider: z.string().optional(),
  connectionDetails: z
    .object({
      protocol: z.string().optional(),
      address: z.object({ server: z.string().optional(), database: z.string().optional() }).optional(),
    })
    .optional(),
});

const relationship = z.object({
  fromTable: z.string(),
  fromColumn: z.string(),
  toTable: z.string(),
  toColumn: z.string(),
  crossFilteringBehavior: word,
});

const role = z.object({
  name,
  tablePermissions: list(z.object({ name, filterExpression: text.optional() })),
});

const model = z.object({
  defaultMode: word,
  tables: list(table),
  expressions: list(formula),
  functions: list(formula),
  dataSources: list(dataSource),
  relationships: list(relationship),
  roles: list(role),
});

const database = z.object({ name: z.string().optional(), model });

export type Database = z.infer<typeof database>;
export type Model = z.infer<typeof model>;
export type ModelTable = z.infer<typeof table>;
export type Partition = z.infer<typeof partition>;
export type DataSource = z.infer<typeof dataSource>;

export const databaseOf = (value: unknown): Database =>
  checkedAs(database, value, 'it is no valid Power BI model');
