import { ignoreProblem } from '../../base/problem.js';
import { isTimestampColumn } from '../../guard/timezone/timestamp-columns.js';
import { parseSqlQuery } from '../../sql/parser/parse.js';
import { traceColumnSources } from '../../sql/resolver/column-sources.js';
import { resolveInSchema } from '../../sql/resolver/resolve-names.js';
import {
  type ColumnOrigin,
  getResolvedReference,
  type ResolvedSql,
  type ResolvedSqlWithResult,
} from '../../sql/resolver/resolved-query.js';
import type { Column, OffsetView, Schema, Table } from '../../sql/schema.js';
import {
  argumentExprs,
  columnPath,
  type ExprNode,
  findExprs,
  findNodes,
  functionName,
  groupByKeys,
  type LiteralNode,
  selectedExprs,
} from '../../sql/tree.js';
import { mysqlGrammar } from './grammar.js';

type ViewJudge = (table: Table) => OffsetView | undefined;

/**
 * Finds what each view computes from the session's zone. Where the session has only today's offset, that is an hour off
 * for half of the year, and a rewrite of the statement cannot reach into the view.
 */
export function findOffsetViews(schema: Schema): OffsetView[] {
  const judged = new Map<Table, OffsetView | undefined>();
  const judge: ViewJudge = (table) => {
    if (table.kind !== 'view' || judged.has(table)) return judged.get(table);
    judged.set(table, undefined);
    const { definition } = table;
    const resolved =
      definition && ignoreProblem(() => resolveInSchema(parseSqlQuery(definition, mysqlGrammar), schema, mysqlGrammar));
    const found = resolved ? judgeQuery(table, resolved, judge) : judgeUnreadView(table, schema);
    judged.set(table, found.rows || found.columns.length > 0 ? found : undefined);
    return judged.get(table);
  };
  return schema.tables.flatMap((table) => judge(table) ?? []);
}

function judgeQuery(view: Table, resolved: ResolvedSqlWithResult, judge: ViewJudge): OffsetView {
  const isOff = ({ use, column }: ColumnOrigin): boolean => judge(use.table)?.columns.includes(column.name) === true;
  const safeTokens = new Set(offsetFreeExprs(resolved).map((expr) => columnPath(expr)?.[0]?.token));
  const references = [...resolved.references].filter(([token, { fields }]) => {
    const origins = fields.flatMap((field) => traceColumnSources(field, resolved).origins);
    return origins.some(isOff) || (!safeTokens.has(token) && origins.some(({ column }) => isTimestampColumn(column)));
  });
  const calls = findExprs(resolved.query, 'Function').filter((call) => {
    const [name, [first]] = [functionName(call), argumentExprs(call)];
    return (
      name === 'from_unixtime' || (name === 'unix_timestamp' && first && !isTimestamp(first, resolved) && !isNow(first))
    );
  });
  const offTokens = new Set([
    ...references.map(([token]) => token),
    ...calls.map(({ name }) => name[0]?.Identifier.token),
  ]);

  const select = resolved.query.body.Select;
  const items = select && !select.distinct ? (select.projection ?? []) : [];
  const itemTokens = items.map((item) => findNodes<number>(item, 'token'));
  const shown = new Set<number | undefined>(itemTokens.flat());
  const isColumnOff = (column: Column, at: number): boolean => {
    const field = resolved.result.fields[at];
    const origins = field ? traceColumnSources(field, resolved).origins : [];
    // The guard converts a TIMESTAMP that comes out as one. Under any other type of time it is a clock reading.
    if (isTimestampColumn(column)) return false;
    const losesType = column.type !== 'number' && origins.some((origin) => isTimestampColumn(origin.column));
    return losesType || (itemTokens[at] ?? []).some((token) => offTokens.has(token));
  };
  // A table outside the schema may hold a TIMESTAMP under any of the view's dates.
  const isUntraced = (column: Column, at: number): boolean => {
    const field = resolved.result.fields[at];
    return isClockColumn(column) && !(field && traceColumnSources(field, resolved).complete);
  };
  return {
    view: view.name,
    rows: [...offTokens].some((token) => !shown.has(token)) || resolved.uses.some(({ table }) => judge(table)?.rows),
    columns: view.columns
      .filter((column, at) => isColumnOff(column, at) || isUntraced(column, at))
      .map(({ name }) => name),
  };
}

/** The places where a TIMESTAMP means the same at any offset. */
function offsetFreeExprs(resolved: ResolvedSql): (ExprNode | undefined)[] {
  const { query, blocks } = resolved;
  const passedOn = findExprs(query, 'Function').flatMap((call) => {
    const args = argumentExprs(call);
    const name = functionName(call);
    if (name === 'timestampdiff')
      return args.slice(-2).every((arg) => isTimestamp(arg, resolved) || isNow(arg)) ? args : [];
    return /^(count|unix_timestamp)$/.test(name) ? args : [];
  });
  const compared = findExprs(query, 'BinaryOp').flatMap(({ left, right }) =>
    [left, right].every((side) => isTimestamp(side, resolved) || isNow(side)) ? [left, right] : [],
  );
  const selected = blocks.flatMap(({ select }) => [...selectedExprs(select), ...groupByKeys(select)]);
  return [
    ...selected.flatMap((expr) =>
      expr?.Function && /^(min|max|coalesce|ifnull)$/.test(functionName(expr.Function))
        ? argumentExprs(expr.Function)
        : [expr],
    ),
    ...passedOn,
    ...compared,
    ...findNodes<ExprNode>(findNodes(query, 'order_by'), 'expr'),
    ...['IsNull', 'IsNotNull'].flatMap((key) => findNodes<ExprNode>(query, key)),
  ];
}

function isTimestamp(expr: ExprNode, resolved: ResolvedSql): boolean {
  const origins =
    getResolvedReference(expr, resolved)?.fields.flatMap((field) => traceColumnSources(field, resolved).origins) ?? [];
  return origins.length > 0 && origins.every(({ column }) => isTimestampColumn(column));
}

/** Whether it is counted from the present, which today's offset reads rightly: it has no column and no written date. */
function isNow(expr: ExprNode): boolean {
  return (
    findNodes(expr, 'CompoundIdentifier').length === 0 &&
    findExprs(expr, 'Function').some((call) => /^(now|cur)/.test(functionName(call))) &&
    findNodes<LiteralNode>(expr, 'Value').every(({ literal }) => literal === 'number')
  );
}

function isClockColumn(column: Column): boolean {
  return (column.type === 'date' || column.type === 'datetime') && !isTimestampColumn(column);
}

/** With no query to read, a date is trusted only if a table has a column of the same name and type, and no TIMESTAMP does. */
function judgeUnreadView(view: Table, { tables }: Schema): OffsetView {
  const stored = tables.flatMap(({ kind, columns }) => (kind === 'table' ? columns : []));
  const isCopy = ({ name, nativeType }: Column): boolean => {
    const same = stored.filter((column) => column.name === name);
    return same.some((column) => column.nativeType === nativeType) && !same.some(isTimestampColumn);
  };
  const columns = view.columns.filter((column) => isClockColumn(column) && !isCopy(column)).map(({ name }) => name);
  return { view: view.name, rows: false, columns, unread: !view.definition };
}
