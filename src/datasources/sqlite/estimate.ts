import { sum } from '../../base/distribution.js';
import type { ReadRows } from '../sessions/engine.js';
import { sqliteDialect } from './dialect.js';

interface SqliteInstruction {
  readonly at: number;
  readonly opcode: string;
  readonly p1: number;
  readonly p2: number;
  readonly p3: number;
}

/** What SQLite's planner assumes when it has no statistics. */
const rowsPerKey = 10;
const shareOfOpenRange = 1 / 4;
const shareOfClosedRange = 1 / 64;

/**
 * SQLite's query plan has no row counts and names tables by alias, so this reads the compiled program: a loop runs
 * back from a Next, over a cursor that was opened on a table's or an index's root page.
 */
export async function estimateRowsRead(sql: string, read: ReadRows): Promise<number> {
  const program = (await read(`EXPLAIN ${sql}`)).map(
    ([at, opcode, p1, p2, p3]): SqliteInstruction => ({
      at: Number(at),
      opcode: opcode ?? '',
      p1: Number(p1),
      p2: Number(p2),
      p3: Number(p3),
    }),
  );
  const withOpcode = (...opcodes: string[]): SqliteInstruction[] =>
    program.filter(({ opcode }) => opcodes.includes(opcode));
  const opened = withOpcode('OpenRead', 'ReopenIdx');
  const sizes = await sizesByRootPage(opened, read);
  const sizeOf = (cursor: number): number => sizes.get(opened.find(({ p1 }) => p1 === cursor)?.p2 ?? 0) ?? 1;

  const loops = withOpcode('Next', 'Prev').map((next) => ({
    from: next.p2,
    to: next.at,
    rows: rowsPerPass(program, next, sizeOf(next.p1)),
  }));
  const onceInstructions = withOpcode('Once');
  const visits = loops.map(({ to }) => {
    const since = onceInstructions.findLast((once) => once.at < to && to < once.p2)?.at ?? 0;
    const enclosingLoops = loops.filter((loop) => since < loop.from && loop.from <= to && to <= loop.to);
    return enclosingLoops.reduce((product, loop) => product * loop.rows, 1);
  });
  return sum([...visits, ...withOpcode('Count').map(({ p1 }) => sizeOf(p1))]);
}

function rowsPerPass(program: readonly SqliteInstruction[], next: SqliteInstruction, size: number): number {
  const start = program.findLast(
    ({ at, opcode, p1 }) => at < next.p2 && p1 === next.p1 && /^(Rewind|Last|Seek[GL])/.test(opcode),
  );
  if (!start?.opcode.startsWith('Seek')) return size;
  // A look-up by key ends on the same registers that it started from.
  const end = program[next.p2];
  if (!end?.opcode.match(/^Idx[GL]/)) return Math.max(1, size * shareOfOpenRange);
  const byKey = end.p3 === start.p3 && end.at === start.at + 1;
  return Math.max(1, byKey ? Math.min(size, rowsPerKey) : size * shareOfClosedRange);
}

/** Counting reads only page headers, and stays quick on tables of many millions of rows. */
async function sizesByRootPage(opened: readonly SqliteInstruction[], read: ReadRows): Promise<Map<number, number>> {
  const pages = opened.map(({ p2 }) => p2).join(', ');
  const owners = await read(`SELECT rootpage, tbl_name FROM sqlite_schema WHERE rootpage IN (${pages})`);
  const tables = [...new Set(owners.map(([, table]) => table ?? ''))];
  if (tables.length === 0) return new Map();
  const counts = tables.map((table) => `(SELECT count(*) FROM main.${sqliteDialect.quoteName(table)})`);
  const [sizes] = await read(`SELECT ${counts.join(', ')}`);
  return new Map(owners.map(([page, table]) => [Number(page), Number(sizes?.[tables.indexOf(table ?? '')])]));
}
