import type { Access } from '../../access/access.js';
import { isAggregateCall } from '../../sql/functions.js';
import { parseSqlQuery } from '../../sql/parser/parse.js';
import { traceColumnSources } from '../../sql/resolver/column-sources.js';
import { resolveInSchema } from '../../sql/resolver/resolve-names.js';
import { getResolvedReference, type RelationField } from '../../sql/resolver/resolved-query.js';
import type { Result } from '../../sql/result.js';
import { type FunctionCallNode, findNodes, groupByKeys, walkTree } from '../../sql/tree.js';
import type { CheckFinding } from '../check-finding.js';
import { timeReadingsOf } from './time-forms.js';
import { isTimeColumn } from './time-predicates.js';

/** Finds a grouping by time that is NULL in every row, so that the rows are not split by time at all. */
export function checkNullTimes(
  sql: string,
  { columns, rows }: Result,
  access: Pick<Access, 'schema' | 'dialect' | 'model'>,
): CheckFinding[] {
  if (rows.length === 0) return [];
  return columns
    .filter(
      ({ role }, at) => rows.every((row) => row[at] === null) && (role === 'time' || isTimeGrouping(sql, at, access)),
    )
    .map(({ name }) => ({
      kind: 'time_all_null',
      column: name,
      certain: true,
      repair: `${name} is NULL in every row. Check how its column stores time.`,
    }));
}

function isTimeGrouping(
  sql: string,
  at: number,
  { schema, dialect, model }: Pick<Access, 'schema' | 'dialect' | 'model'>,
): boolean {
  const resolved = resolveInSchema(parseSqlQuery(sql, dialect.grammar), schema, dialect.grammar);
  const field = resolved.result.fields[at];
  const isGrouped = resolved.blocks.some(
    ({ select }) => groupByKeys(select).length > 0 || select.group_by.All || select.distinct,
  );
  if (!field || !isGrouped) return false;
  const fields = new Set<RelationField>([field]);
  for (const { expr, passesOn } of fields)
    for (const input of passesOn ?? getResolvedReference(expr, resolved)?.fields ?? []) fields.add(input);
  const exprs = [...fields].map(({ expr }) => expr);
  if (
    findNodes<FunctionCallNode>(exprs, 'Function').some((call) => call.over || isAggregateCall(call, dialect.grammar))
  )
    return false;
  let readsTime = traceColumnSources(field, resolved).origins.some(({ use, column }) =>
    isTimeColumn(use.table, column, model),
  );
  walkTree(exprs, (key, value) => {
    readsTime ||= timeReadingsOf({ [key]: value }).length > 0;
  });
  return readsTime;
}
