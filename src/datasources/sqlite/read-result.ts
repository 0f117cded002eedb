import type Database from 'libsql';
import type { Cell, Result, ValueType } from '../../sql/result.js';
import { createResultCollector } from '../sessions/result-collector.js';
import { blobToHex, matchesValueType, withoutExponent } from '../values.js';
import { declaredValueType } from './declared-type.js';
import { inferExpressionType } from './expression-type.js';
import type { SqliteJob } from './messages.js';

type SqliteValue = bigint | number | string | Uint8Array | null;

/** Calls `onUnfinished` if a limit leaves the statement with rows unread. */
export function readSqliteResult(
  database: Database.Database,
  statement: Database.Statement,
  job: SqliteJob,
  onUnfinished: () => void,
): Result {
  const columns = statement.columns();
  const collector = createResultCollector(job.limits);
  const holdsText = columns.map(() => false);
  if (collector.start(columns.map(({ name }) => ({ name, type: 'text' })))) {
    const source = job.lenient ? database.prepare(withTextAsBytes(job.text, columns.length)) : statement;
    const rows = source.raw(true).safeIntegers(true).iterate() as IterableIterator<SqliteValue[]>;
    for (const row of rows) {
      const cells = (job.lenient ? decodeText(row) : row).map((value, index) => {
        if (typeof value === 'string') holdsText[index] = true;
        return sqliteValueToCell(value, job.limits.cellLength);
      });
      if (collector.add(cells)) continue;
      if (!rows.next().done) onUnfinished();
      break;
    }
  }
  const result = collector.finish();
  const types = columns.map(({ name, type }, index) => {
    const cells = result.rows.flatMap((row) => row[index] ?? []);
    if (cells.length > 0) return typeOfCells(cells, holdsText[index] ?? false, declaredValueType(type ?? ''));
    return type ? declaredValueType(type) : inferExpressionType(name, job.text);
  });
  return {
    ...result,
    columns: columns.map(({ name }, index) => ({ name, type: types[index] ?? 'text' })),
    rows: types.includes('boolean') ? result.rows.map((row) => formatBooleans(row, types)) : result.rows,
  };
}

function sqliteValueToCell(value: SqliteValue, cellLength: number): Cell {
  if (value === null || typeof value === 'string') return value;
  if (typeof value === 'bigint') return String(value);
  // SQLite itself prints 15 significant digits, which hides the noise in a sum of prices.
  if (typeof value === 'number') return withoutExponent(String(Number(value.toPrecision(15))));
  return blobToHex(value, cellLength);
}

/** A SQLite column can hold values of any type, so the values decide the type. */
function typeOfCells(cells: readonly string[], holdsText: boolean, declared: ValueType): ValueType {
  if (declared === 'boolean' && cells.every((cell) => /^(0|1|true|false)$/.test(cell))) return 'boolean';
  const candidates: readonly ValueType[] = holdsText ? ['date', 'datetime'] : ['number'];
  return candidates.find((type) => cells.every((cell) => matchesValueType(type, cell))) ?? 'text';
}

function formatBooleans(row: readonly Cell[], types: readonly ValueType[]): Cell[] {
  return row.map((cell, index) =>
    cell && types[index] === 'boolean' ? String(cell === '1' || cell === 'true') : cell,
  );
}

/** Each column becomes two: whether it is text, and its value. OFFSET keeps the inner query's order. */
function withTextAsBytes(sql: string, count: number): string {
  const names = Array.from({ length: count }, (_, index) => `c${index}`);
  const pairs = names.map((c) => `typeof(${c}) = 'text', iif(typeof(${c}) = 'text', CAST(${c} AS BLOB), ${c})`);
  return `WITH tabletalk_rows (${names.join(', ')}) AS (${sql.trimEnd().replace(/;$/, '')}\n)
    SELECT ${pairs.join(', ')} FROM tabletalk_rows LIMIT -1 OFFSET 0`;
}

function decodeText(pairs: readonly SqliteValue[]): SqliteValue[] {
  return pairs.flatMap((value, index) => {
    if (index % 2 === 0) return [];
    return [pairs[index - 1] === 1n ? Buffer.from(value as Uint8Array).toString() : value];
  });
}
