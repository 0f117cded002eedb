import type { ChooseReading } from '../readings.js';
import { type GridRow, nonEmptyCells } from '../table/row.js';

/** People strike a row through when it is cancelled, but also when it is done or paid, so only they can say. */
export function findCancelledRows(rows: readonly GridRow[], choose: ChooseReading): GridRow[] {
  // One struck cell among many is a correction, such as an old price.
  const struck = rows.filter((row) => row.struck?.length && row.struck.length * 2 >= nonEmptyCells(row).length);
  const [first] = struck;
  return first && choose({ kind: 'struck', line: first.line }, ['data', 'cancelled']) === 'cancelled' ? struck : [];
}
