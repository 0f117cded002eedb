import { parseQuery } from '../../guard/parse.js';
import { integerDivisionIn } from './division.js';
import type { Finding } from './finding.js';
import { inflationIn } from './inflation.js';
import { scopesOf } from './scopes.js';
import { type PeriodContext, periodFaultsIn } from './sql-periods.js';
import { unknownValuesIn, type ValueContext } from './sql-values.js';

type SqlContext = PeriodContext & ValueContext;

/** What is wrong, or may be, with model-written SQL; certain findings first. SQL that does not parse is a `Problem`. */
export async function checkSql(sql: string, context: SqlContext): Promise<Finding[]> {
  const { dialect, schema, model } = context.reader;
  const parsed = parseQuery(sql, dialect.grammar);
  const scopes = scopesOf(parsed.query, schema);
  const findings = [
    ...inflationIn(scopes, parsed, model),
    ...integerDivisionIn(scopes, parsed, dialect.grammar.parser),
    ...periodFaultsIn(scopes, parsed, model, context),
    ...(await unknownValuesIn(scopes, context)),
  ];
  const distinct = new Map(findings.map((finding) => [finding.repair, finding]));
  return [...distinct.values()].sort((a, b) => Number(b.certain) - Number(a.certain));
}
