import { problemDetail } from '../../base/problem.js';
import type { ProblemDetail } from '../../base/problems/definition.js';
import {
  findNumberOperands,
  isTimeText,
  mayHoldTimeText,
  passedOnExprs,
  timeTextFunction,
} from '../../sql/number-operands.js';
import { traceColumnBranches } from '../../sql/resolver/column-sources.js';
import type { ColumnOrigin, ResolvedSql } from '../../sql/resolver/resolved-query.js';
import { type ProbeOptions, probeStoredValues } from '../probe.js';

const maxProbes = 6;

/** Finds arithmetic on a time that is text. SQLite and MySQL use its first digits, so `end - start` is 2026 - 2026. */
export async function checkTimeText(resolved: ResolvedSql, options: ProbeOptions): Promise<ProblemDetail | undefined> {
  const { dialect } = options.reader;
  if (!dialect.readsTimesAsDigits) return undefined;
  const origins: ColumnOrigin[] = [];
  // A set, because a recursive CTE reads itself.
  const operands = new Set(findNumberOperands(resolved.query));
  for (const operand of operands) {
    const call = timeTextFunction(operand, dialect);
    if (call) return problemDetail('time_used_as_number', { column: call });
    for (const branch of traceColumnBranches({ expr: operand, origins: [] }, resolved)) {
      if (branch.expr) for (const inner of passedOnExprs(branch.expr)) operands.add(inner);
      else if (branch.computedBy === undefined) origins.push(...branch.origins);
    }
  }
  const candidates = origins
    .filter(({ column }) => mayHoldTimeText(column, dialect) && !column.masked && !column.revealed)
    .map(({ column, use }) => [column, use.table] as const);
  const found = await Promise.all(
    [...new Map(candidates)].slice(0, maxProbes).map(async ([column, table]) => {
      const values = await probeStoredValues(table, column, "<> ''", options);
      return values.some(isTimeText) ? [column.name] : [];
    }),
  );
  const [column] = found.flat();
  return column === undefined ? undefined : problemDetail('time_used_as_number', { column });
}
