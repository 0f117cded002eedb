import type { Access } from '../../access/access.js';
import { Problem, throwProblem } from '../../base/problem.js';
import type { StoredValues } from '../../catalog/value-lookup.js';
import type { Dimension } from '../../semantic/model.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import { qualifiedTableName } from '../../sql/names.js';
import type { Result } from '../../sql/result.js';
import type { ColumnRef } from '../../sql/schema.js';
import { findApprovalReasons } from '../approval-rules.js';
import { looseNameKey } from '../prompt/odd-names.js';
import { toPromptJson } from '../prompt/schema-prompt.js';
import { mentionSources, rowSources } from '../provenance/list-sources.js';
import { prepareQuery } from '../query/prepare-query.js';
import { mayReadValuesForModel } from '../query/value-visibility.js';
import type { StepContext } from '../step-context.js';
import type { Look } from './look.js';
import type { LookHandler, LookResult, LookScope } from './look-handler.js';

const maxRows = 20;
const maxValues = 60;
const maxCellLength = 120;
/** In characters. Six results of two rounds are in the prompt at once. */
const maxTextLength = 3000;
const maxBriefLength = 400;

export const rowsLook: LookHandler<Extract<Look, { kind: 'rows' }>> = {
  isOffered: (context) => mayReadValuesForModel(context) && context.reader.allowsFreeSql,
  names: ({ sql }, { reader }) => reader.guard(sql, 'free').tables,
  run: ({ sql }, context, scope) => readRows(sql, maxRows, context, scope),
};

export const valuesLook: LookHandler<Extract<Look, { kind: 'values' }>> = {
  isOffered: mayReadValuesForModel,
  names({ of }, { reader }) {
    const field = findField(of, reader);
    return ['sql' in field ? (field.names[0] ?? field.name) : `${field.table}.${field.column}`];
  },
  async run({ of, containing }, context, scope) {
    const { reader, values, signal } = context;
    const field = findField(of, reader);
    const search = (phrase: string): Promise<StoredValues> => values.findContaining(field, [phrase], { signal });
    if ('sql' in field) {
      if (scope.awaitsApproval) throw new Problem('look_needs_approval');
      const provenance = mentionSources({ table: field.table, dimension: field.name }, reader);
      return { ...describeValues(await (containing ? search(containing) : values.ofDimension(field))), provenance };
    }
    const { dialect, schema } = reader;
    const column = dialect.quoteName(field.column);
    const from = qualifiedTableName(requireTable(schema, field.table), dialect);
    const sql = `SELECT ${column}, COUNT(*) AS row_count FROM ${from} GROUP BY ${column} ORDER BY COUNT(*) DESC`;
    if (!containing) return readRows(sql, maxValues, context, scope);
    const prepared = await requireNoApproval(sql, context, scope);
    return { ...describeValues(await search(containing)), provenance: rowSources(prepared, reader) };
  },
};

function findField(name: string, { schema, model }: Access): Dimension | ColumnRef {
  const key = (text: string): string => looseNameKey(text.replace(/["`[\]]/g, '')).toLowerCase();
  const wanted = key(name);
  const columns = schema.tables
    .filter((table) => wanted.startsWith(`${key(table.name)}.`))
    .flatMap((table) => table.columns.map((column) => ({ table: table.name, column: column.name })));
  return (
    model.dimensions.find((dimension) => key(dimension.name) === wanted) ??
    columns.find(({ table, column }) => `${key(table)}.${key(column)}` === wanted) ??
    throwProblem('look_field_unknown')
  );
}

/** Nobody is asked to approve a look, so one that would need approval does not run. */
async function requireNoApproval(
  sql: string,
  context: StepContext,
  { awaitsApproval }: LookScope,
): Promise<ReturnType<typeof prepareQuery>> {
  const { config, datasource } = context.agent;
  const prepared = prepareQuery({ query: { kind: 'sql', sql, author: 'model' } }, context);
  const { guarded } = prepared;
  if (guarded.revealed.length > 0) throw new Problem('look_reads_sensitive');
  if (awaitsApproval) throw new Problem('look_needs_approval');
  const estimate = config.approval.when.includes('costly') ? await datasource.estimate(guarded) : undefined;
  if (findApprovalReasons(config.approval, { statements: [guarded], estimate, analysis: false }).length > 0)
    throw new Problem('look_needs_approval');
  return prepared;
}

async function readRows(sql: string, limit: number, context: StepContext, scope: LookScope): Promise<LookResult> {
  const { agent, reader, signal } = context;
  const prepared = await requireNoApproval(sql, context, scope);
  const { result } = await agent.datasource.run(prepared.guarded, {
    signal,
    maxRows: limit,
    version: agent.model.version,
  });
  return {
    text: formatRows(result, maxTextLength),
    brief: formatRows(result, maxBriefLength),
    provenance: rowSources(prepared, reader),
  };
}

function formatRows({ columns, rows, truncated }: Result, maxLength: number): string {
  if (rows.length === 0) return 'No rows.';
  const lines = rows.map((row) => toPromptJson(row.map(shortenCell)));
  const shown = takeUpToLength(lines, maxLength);
  const isCut = truncated || shown.length < rows.length;
  const header = toPromptJson(columns.map(({ name }) => shortenCell(name))).slice(0, maxLength);
  return [header, ...shown, isCut ? 'More rows are not shown.' : 'These are all the rows.'].join('\n');
}

function describeValues({ values, complete }: StoredValues): Pick<LookResult, 'text' | 'brief'> {
  function format(maxLength: number): string {
    const shown = takeUpToLength(values.slice(0, maxValues).map(toPromptJson), maxLength);
    return `[${shown.join()}]\n${complete && shown.length === values.length ? 'These are all.' : 'There may be more.'}`;
  }
  return { text: format(maxTextLength), brief: format(maxBriefLength) };
}

function shortenCell(cell: string | null): string | null {
  return cell !== null && cell.length > maxCellLength ? `${cell.slice(0, maxCellLength)}…` : cell;
}

function takeUpToLength(texts: readonly string[], maxLength: number): string[] {
  let left = maxLength;
  return texts.filter(({ length }) => {
    left -= length + 1;
    return left >= 0;
  });
}
