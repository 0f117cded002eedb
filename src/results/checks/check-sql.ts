import { parseQuery } from '../../guard/parse.js';
import { Problem } from '../../problem.js';
import { integerDivisionIn } from './division.js';
import type { Finding } from './finding.js';
import { inflationIn } from './inflation.js';
import { scopesOf } from './scopes.js';
import { type PeriodContext, periodFaultsIn } from './sql-periods.js';
import { unknownValuesIn, type ValueContext } from './sql-values.js';
import { dateAgainstNumberIn } from './stored-time.js';
import { strayJoinIn } from './stray-join.js';
import { ungroupedIn } from './ungrouped.js';

type SqlContext = PeriodContext & ValueContext;

/**
 * What is wrong, or may be, with model-written SQL; certain findings first.
 * SQL whose result could mean nothing at all is a `Problem`, since no note would make it an answer.
 */
export async function checkSql(sql: string, context: SqlContext): Promise<Finding[]> {
  const { dialect, schema, model } = context.reader;
  const parsed = parseQuery(sql, dialect.grammar);
  const scopes = scopesOf(parsed.query, schema);
  for (const scope of scopes) {
    const nonsense =
      strayJoinIn(scope, context.reader) ??
      ungroupedIn(scope, model, dialect.grammar) ??
      dateAgainstNumberIn(scope, model);
    if (nonsense) throw new Problem('sql_invalid', nonsense);
  }
  const findings = [
    ...inflationIn(scopes, parsed, model),
    ...integerDivisionIn(scopes, parsed, dialect.grammar.parser),
    ...periodFaultsIn(scopes, parsed, model, context),
    ...(await unknownValuesIn(scopes, context)),
  ];
  const distinct = new Map(findings.map((finding) => [finding.repair, finding]));
  return [...distinct.values()].sort((a, b) => Number(b.certain) - Number(a.certain));
}
