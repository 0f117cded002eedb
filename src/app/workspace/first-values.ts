import { lineageOf, type TableColumn } from '../../access/sensitivity/column-lineage.js';
import { columnSensitivity, isDeclaredSensitive } from '../../access/sensitivity/column-sensitivity.js';
import { groupBy } from '../../base/group-by.js';
import { Problem } from '../../base/problem.js';
import type { Datasource } from '../../datasources/datasource.js';
import type { GuardedSql } from '../../guard/guarded-sql.js';
import type { SemanticModel } from '../../semantic/model.js';
import { columnByRef, requireTable } from '../../semantic/schema-lookup.js';
import type { Column, Schema, Table } from '../../sql/schema.js';
import type { ColumnSampler } from './column-sampler.js';

/**
 * A column with no values is not masked, so that queries and metrics on it work. In return, this datasource judges it
 * again for each query that may read it, and withholds the result if values that look sensitive have arrived.
 */
export function withFirstValuesJudged(
  datasource: Datasource,
  schema: Schema,
  model: SemanticModel,
  sampler: ColumnSampler,
): Datasource {
  function findEmptyColumns({ columns }: GuardedSql): TableColumn[] {
    const read = new Map<Column, Table>(
      columns.map((ref) => [columnByRef(schema, ref), requireTable(schema, ref.table)]),
    );
    for (const [column, table] of read)
      for (const source of lineageOf(table, schema, datasource.dialect.grammar).get(column)?.sources ?? [])
        read.set(source.column, source.table);
    return [...read].flatMap(([column, table]) =>
      model.valueVerdict?.(column) === 'empty' && isDeclaredSensitive(table, column, model) !== false
        ? { table, column }
        : [],
    );
  }

  async function judgeAgain(sql: GuardedSql): Promise<void> {
    for (const [table, found] of groupBy(findEmptyColumns(sql), ({ table }) => table)) {
      const columns = found.map(({ column }) => column);
      const verdicts = await sampler.judgeEmptyAgain(table, columns, schema);
      const judged = { ...model, valueVerdict: (column: Column) => verdicts.get(column) };
      const hasChanged = (column: Column): boolean =>
        columnSensitivity(table, column, judged)?.sensitivity !== columnSensitivity(table, column, model)?.sensitivity;
      if (columns.some(hasChanged)) throw new Problem('column_newly_masked');
    }
  }

  return {
    ...datasource,
    // Afterwards, so that no value can arrive in between. Also after a failure, because an error can quote a value.
    run: (sql, options) => datasource.run(sql, options).finally(() => judgeAgain(sql)),
  };
}
