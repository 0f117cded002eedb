import type { Access } from '../access/access.js';
import type { Dialect } from '../datasources/dialect.js';
import type { Column, Table } from '../datasources/schema.js';
import type { Result } from '../results/result.js';
import { readExpression, readsOf, writeExpression } from '../semantic/expression.js';
import { decline, tableNamed } from '../semantic/lookup.js';
import type { Dimension } from '../semantic/model.js';
import { routeBetween, toOneSteps } from '../semantic/route.js';
import type { StoredValues } from './values.js';

/** A bounded read, and how to get from its result one list of values for each thing asked about. */
export interface Probe {
  readonly sql: string;
  readonly maxRows: number;
  readonly timeoutMs: number;
  digest(result: Result): StoredValues[];
}

export const noValues: StoredValues = { values: [], complete: false };

/** Every read stops after this many rows, and only then groups or sorts them. */
const rowsPerColumn = 100_000;
const rowsPerTable = 1000;
const valuesPerColumn = 5000;
const valuesPerTableColumn = 200;
const longestValue = 120;
const unreadable = /json|blob|bytea|binary|xml|uuid|array|\[\]|struct|map|geo|point|polygon|vector/;
const contact = /[\w.+-]@[\w-]+\.[a-z]|(?<!\d)(?:1[3-9]\d{9}|\d{15,18}[\dx])(?!\d)/i;

export function holdsWords({ type, nativeType }: Column): boolean {
  return type === 'text' && (/^enum/.test(nativeType) || !unreadable.test(nativeType));
}

/** One look at the first rows of a table, for those of `columns` that have few different values. */
export function tableProbe(table: Table, columns: readonly Column[], dialect: Dialect): Probe {
  const cells = columns.map(({ name, nativeType }) =>
    /^(?!enum).*(?:char|text|clob)/.test(nativeType)
      ? `SUBSTR(${dialect.quoteName(name)}, 1, ${longestValue + 1})`
      : dialect.quoteName(name),
  );
  return {
    sql: `SELECT ${cells.join(', ')} FROM ${table.path.map(dialect.quoteName).join('.')} LIMIT ${rowsPerTable + 1}`,
    maxRows: rowsPerTable + 1,
    timeoutMs: 2000,
    digest: ({ rows, truncated }) =>
      columns.map((_, at) => {
        const counts = new Map<string | null, number>();
        for (const { [at]: cell = null } of rows) counts.set(cell, (counts.get(cell) ?? 0) + 1);
        const stored = ranked([...counts], rows.length <= rowsPerTable && !truncated);
        // Nobody asked for these values, so they are dropped at any sign of being free text or personal.
        const isProse = [...counts.keys()].some(
          (cell) => cell !== null && (cell.length > longestValue || contact.test(cell)),
        );
        return isProse || stored.values.length > valuesPerTableColumn ? noValues : stored;
      }),
  };
}

export function columnProbe(table: Table, column: Column, access: Access): Probe {
  const { quoteName } = access.dialect;
  return countingProbe(quoteName(column.name), table.path.map(quoteName).join('.'), access);
}

export function dimensionProbe(dimension: Dimension, access: Access): Probe {
  const { schema, model, dialect } = access;
  const aliases = new Map([[dimension.table, 't0']]);
  const source = (table: string): string =>
    `${tableNamed(schema, table).path.map(dialect.quoteName).join('.')} ${aliases.get(table)}`;
  const spell = (table: string, column: string = ''): string => `${aliases.get(table)}.${dialect.quoteName(column)}`;
  const expression = readExpression(dimension.sql, dimension.table, access);
  const from = [source(dimension.table)];
  for (const { table } of readsOf(expression).filter((ref) => ref.table !== dimension.table)) {
    for (const step of toOneSteps(routeBetween(model, dimension.table, table)) ??
      decline(`${table} is out of reach.`)) {
      if (aliases.has(step.to)) continue;
      aliases.set(step.to, `t${aliases.size}`);
      const on = step.columns.map(
        (column, at) => `${spell(step.from, column)} = ${spell(step.to, step.references[at])}`,
      );
      from.push(`LEFT JOIN ${source(step.to)} ON ${on.join(' AND ')}`);
    }
  }
  return countingProbe(
    writeExpression(expression, ({ table, column }) => spell(table, column)),
    from.join(' '),
    access,
  );
}

function countingProbe(value: string, from: string, access: Access): Probe {
  const rows = `SELECT ${value} AS v FROM ${from} LIMIT ${rowsPerColumn + 1}`;
  const sql = `SELECT v, COUNT(*) AS n FROM (${rows}) s GROUP BY v ORDER BY n DESC LIMIT ${valuesPerColumn + 1}`;
  const keepsRare = access.guard(sql, 'defined').minGroupSize === undefined;
  return {
    sql,
    maxRows: valuesPerColumn + 1,
    timeoutMs: 3000,
    digest({ columns, rows: groups, truncated }: Result): StoredValues[] {
      if (columns[0]?.type !== 'text' && groups.some(([cell]) => cell !== null)) return [noValues];
      const counts = groups.map(([cell = null, count]) => [cell, Number(count)] as const);
      const seen = counts.reduce((sum, [, count]) => sum + count, 0);
      const complete = keepsRare && !truncated && counts.length <= valuesPerColumn && seen <= rowsPerColumn;
      return [ranked(counts.slice(0, valuesPerColumn), complete)];
    },
  };
}

/** The commonest first, in an order that does not depend on the engine's. */
function ranked(counts: readonly (readonly [string | null, number])[], complete: boolean): StoredValues {
  const present = counts.filter((each): each is [string, number] => each[0] !== null);
  const short = present.filter(([value]) => value.length <= longestValue);
  return {
    values: short.sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1)).map(([value]) => value),
    complete: complete && short.length === present.length,
  };
}
