import { unrestrictedAccess } from '../../access/people/roster.js';
import { lineageOf } from '../../access/sensitivity/column-lineage.js';
import { memoize } from '../../base/memoize.js';
import type { Datasource } from '../../datasources/datasource.js';
import { loadSemanticModel } from '../../semantic/load/load-model.js';
import {
  blankValues,
  hasJudgedValues,
  judgeValues,
  type ValueVerdict,
} from '../../semantic/sensitivity/judge-values.js';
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
  const blanks = blankValues.map((text) => dialect.quoteText(text)).join(', ');
  const hasValue = (name: string): string => `trim(CAST(${name} AS ${dialect.grammar.textType})) NOT IN (${blanks})`;
  async function judge(some: readonly Column[], skipBlanks: boolean): Promise<boolean> {
    const names = some.map(({ name }) => dialect.quoteName(name));
    const where = skipBlanks ? `WHERE ${names.map(hasValue).join(' OR ')}` : '';
    const sql = `SELECT ${names.join(', ')} FROM ${qualifiedTableName(table, dialect)} ${where} ${dialect.limitClause(sampleRows)}`;
    const guarded = accessTo(schema)(dialect).guard(sql, 'defined');
    const { rows, truncated } = await runUncached(guarded, { timeoutMs, maxRows: sampleRows, sample: true });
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
  const stillEmpty = (some: readonly Column[]): Column[] => some.filter((column) => verdicts.get(column) === 'empty');
  let isWhole = true;
  while (wanted.length > 0) {
    const some = wanted.splice(0, columnsPerQuery);
    if (await judge(some, false)) continue;
    isWhole = false;
    // A column that was added later is blank in the first rows. It is empty only if no row at all has a value.
    for (let blank = stillEmpty(some); blank.length > 0; ) {
      if (await judge(blank, true).catch(() => false)) break;
      const left = stillEmpty(blank);
      if (left.length === blank.length) for (const column of left) verdicts.set(column, 'not sampled');
      blank = stillEmpty(left);
    }
  }
  return { verdicts, isWhole };
}
