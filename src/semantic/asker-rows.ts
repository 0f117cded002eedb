import type { Result } from '../sql/result.js';
import { writeDimensionOperand } from './compiler/sql/dimension-sql.js';
import { type CompileContext, type JoinBuilder, selectFrom } from './compiler/sql/join-builder.js';
import { writeSelect, writeStatement } from './compiler/sql/syntax/select.js';
import type { AskerRows, Dimension } from './model.js';
import { tableKeyOf } from './model-lookup.js';
import { requireTable } from './schema-lookup.js';

/** As many as a filter may list. */
const maxValues = 200;

/** `references` are the person's email and ids. `read` sees every row, since the column of emails is usually masked. */
export async function findAskerRows(
  dimension: Dimension,
  references: readonly string[],
  context: CompileContext,
  read: (sql: string) => Promise<Result>,
): Promise<AskerRows> {
  const { table, person = '' } = dimension;
  const { dialect, model, schema } = context;
  const writeContext = { ...context, tables: new Set<string>() };
  const columnIn = (scope: JoinBuilder, column: string): string => scope.columnWriter([])({ table, column });
  const valueIn = (scope: JoinBuilder): string =>
    writeDimensionOperand(dimension, { writeColumn: scope.columnWriter([]) }, context);
  const isMine = (scope: JoinBuilder): string => {
    const stored = `TRIM(${dialect.text.exact(columnIn(scope, person))})`;
    // Email addresses ignore case; platform ids do not.
    const tests = references.map(
      (each) => `${each.includes('@') ? `LOWER(${stored})` : stored} = ${dialect.quoteText(each)}`,
    );
    return `(${tests.join(' OR ')})`;
  };

  const counted = selectFrom(table, writeContext, (scope) => {
    const mine = `SUM(CASE WHEN ${isMine(scope)} THEN 1 ELSE 0 END)`;
    return { columns: [valueIn(scope), `COUNT(*) - ${mine}`], groupBy: ['1'], having: [`${mine} > 0`] };
  });
  const { rows } = await read(writeStatement(writeSelect(counted)));
  const values = rows.flatMap(([value]) => value ?? []);
  if (rows.length <= maxValues && rows.every(([value, others]) => value !== null && Number(others) === 0))
    return { values };

  const joined = model.joins.find(({ to }) => to === table)?.references;
  const declared = tableKeyOf(model, requireTable(schema, table));
  const [column, second] = declared.length > 0 ? declared : (joined ?? []);
  if (!column || second) return { values, shared: {} };
  const keyed = selectFrom(table, writeContext, (scope) => ({
    columns: [columnIn(scope, column)],
    where: [isMine(scope)],
  }));
  const found = await read(writeStatement(writeSelect(keyed)));
  const keys = found.rows.flatMap(([key]) => key ?? []);
  return { values, shared: found.truncated || keys.length > maxValues ? {} : { column, keys } };
}
