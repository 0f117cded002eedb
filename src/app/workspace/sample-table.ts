import { unrestrictedAccess } from '../../access/people/roster.js';
import { lineageOf } from '../../access/sensitivity/column-lineage.js';
import { memoize } from '../../base/memoize.js';
import type { Datasource } from '../../datasources/datasource.js';
import { loadSemanticModel } from '../../semantic/load/load-model.js';
import { hasJudgedValues, judgeValues, type ValueVerdict } from '../../semantic/sensitivity/judge-values.js';
import type { Dialect } from '../../sql/dialect.js';
import { qualifiedTableName } from '../../sql/names.js';
import type { Column, Schema, Table } from '../../sql/schema.js';

interface TableSample {
  readonly verdicts: ReadonlyMap<Column, ValueVerdict>;
  /** The sample had every row, so reading it again is cheap. */
  readonly isWhole: boolean;
}

const sampleRows = 200;
/** The guard caps a statement's length. */
const columnsPerQuery = 100;
const timeoutMs = 5000;

/** With no semantic model, so that no table filter hides rows from the sample. */
const accessTo = memoize((schema: Schema) =>
  memoize((dialect: Dialect) => unrestrictedAccess(schema, loadSemanticModel(undefined, schema, dialect), dialect)),
);

/** Judges the values of these columns. Throws if the table cannot be read. */
export async function sampleTable(
  table: Table,
  columns: readonly Column[],
  schema: Schema,
  { dialect, runUncached }: Datasource,
): Promise<TableSample> {
  const verdicts = new Map<Column, ValueVerdict>();
  async function judge(some: readonly Column[], skipNulls: boolean): Promise<boolean> {
    const names = some.map(({ name }) => dialect.quoteName(name));
    const where = skipNulls ? `WHERE ${names.map((name) => `${name} IS NOT NULL`).join(' OR ')}` : '';
    const sql = `SELECT ${names.join(', ')} FROM ${qualifiedTableName(table, dialect)} ${where} ${dialect.limitClause(sampleRows)}`;
    const guarded = accessTo(schema)(dialect).guard(sql, 'defined');
    const { rows, truncated } = await runUncached(guarded, { timeoutMs, maxRows: sampleRows });
    for (const [at, column] of some.entries())
      verdicts.set(
        column,
        judgeValues(
          table,
          column,
          rows.flatMap((row) => row[at] ?? []),
        ),
      );
    return rows.length < sampleRows && !truncated;
  }

  // A view can be slow, and a column that it only passes on gets the verdict of its source.
  const lineage = lineageOf(table, schema, dialect.grammar);
  for (const column of columns) {
    const { unchanged, sources = [] } = lineage.get(column) ?? {};
    if (unchanged && sources.every((source) => hasJudgedValues(source.column))) verdicts.set(column, 'ordinary');
  }
  const wanted = columns.filter((column) => !verdicts.has(column));
  let isWhole = true;
  while (wanted.length > 0) {
    const some = wanted.splice(0, columnsPerQuery);
    if (await judge(some, false)) continue;
    isWhole = false;
    // A column that was added later is NULL in the first rows.
    const blank = some.filter((column) => verdicts.get(column) === 'empty');
    if (blank.length === 0) continue;
    await judge(blank, true).catch(() => {
      for (const column of blank) verdicts.set(column, 'not sampled');
    });
  }
  return { verdicts, isWhole };
}
