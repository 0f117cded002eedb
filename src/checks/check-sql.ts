import { Problem } from '../base/problem.js';
import { parseSqlQuery } from '../sql/parser/parse.js';
import type { CheckFinding } from './check-finding.js';
import { checkIntegerDivision } from './integer-division.js';
import { checkFanOut } from './joins/fan-out.js';
import { checkJoinKeys } from './joins/join-keys.js';
import { resolveSelectBlocks } from './sql-analysis/select-blocks.js';
import { checkCutRows } from './time/check-cut-rows.js';
import { checkSqlPeriods, type PeriodCheckContext } from './time/check-periods.js';
import { checkTimeStorage } from './time/check-time-storage.js';
import { checkTimeText } from './time/check-time-text.js';
import { checkDateNumberComparison } from './time/date-number-comparison.js';
import { checkUngroupedColumns } from './ungrouped-columns.js';
import { checkSqlValues, type ValueCheckContext } from './values/check-sql-values.js';

type SqlCheckContext = PeriodCheckContext & ValueCheckContext;

/**
 * Finds definite and possible errors in model-written SQL, definite ones first. Throws a `Problem` if the result would
 * be meaningless, because no warning could make it a valid answer.
 */
export async function checkSql(sql: string, context: SqlCheckContext): Promise<CheckFinding[]> {
  const { dialect, model } = context.reader;
  const parsed = parseSqlQuery(sql, dialect.grammar);
  const blocks = resolveSelectBlocks(parsed, context.reader);
  for (const block of blocks) {
    const fatalError =
      checkJoinKeys(block, context.reader) ??
      checkUngroupedColumns(block, model) ??
      checkDateNumberComparison(block, model);
    if (fatalError) throw new Problem(fatalError);
  }
  const statement = blocks[0]?.statement;
  const misread =
    statement && ((await checkTimeStorage(statement, context)) ?? (await checkTimeText(statement, context)));
  if (misread) throw new Problem(misread);
  const findings = [
    ...checkFanOut(blocks, parsed, model),
    ...checkIntegerDivision(blocks, parsed, dialect, model),
    ...checkSqlPeriods(blocks, parsed, model, context),
    ...checkCutRows(blocks, model, context),
    ...(await checkSqlValues(blocks, context)),
  ];
  const distinct = new Map(findings.map((finding) => [finding.repair, finding]));
  return [...distinct.values()].sort((a, b) => Number(b.certain) - Number(a.certain));
}
