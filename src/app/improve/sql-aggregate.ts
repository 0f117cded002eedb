import type { Access } from '../../access/access.js';
import { ignoreProblem } from '../../base/problem.js';
import { findConditionSpans } from '../../checks/sql-analysis/conditions.js';
import { containsAggregate } from '../../checks/sql-analysis/expressions.js';
import { resolveSelectBlocks } from '../../checks/sql-analysis/select-blocks.js';
import { listDateColumns } from '../../semantic/queries/query-fields.js';
import { findClause, findTokenAtSameDepth } from '../../sql/clauses.js';
import { isApart } from '../../sql/edits.js';
import { parseSqlQuery } from '../../sql/parser/parse.js';
import { isToken } from '../../sql/parser/tokens.js';
import type { ColumnOrigin, SelectBlock } from '../../sql/resolver/resolved-query.js';
import { type ColumnRef, isTimeOrDuration } from '../../sql/schema.js';
import { findNodes, groupByKeys, selectItemExpr } from '../../sql/tree.js';

/** A statement that computes one figure from the rows of one table. Its SQL has no table aliases. */
export interface SqlAggregate {
  readonly table: string;
  readonly sql: string;
  readonly alias?: string;
  /** Those that say which rows count, other than by their time. */
  readonly conditions: readonly { readonly sql: string; readonly columns: readonly ColumnRef[] }[];
  /** The column that its period is on. */
  readonly time?: ColumnRef;
  readonly groupCount: number;
}

type SqlView = Pick<Access, 'schema' | 'dialect' | 'model'>;

interface TokenRange {
  readonly from: number;
  readonly to: number;
}

/** Undefined for any statement that a metric might not give the same number for. */
export function readSqlAggregate(sql: string, view: SqlView): SqlAggregate | undefined {
  // The schema may have changed since the statement ran.
  return ignoreProblem(() => {
    const [block, other] = resolveSelectBlocks(parseSqlQuery(sql, view.dialect.grammar), view);
    return block && !other ? readBlock(block, view) : undefined;
  });
}

function readBlock(block: SelectBlock, { model }: SqlView): SqlAggregate | undefined {
  const { select, statement } = block;
  const items = select.projection ?? [];
  const [item, second] = items.filter((each) => containsAggregate(selectItemExpr(each), block));
  if (!item || second || select.having || select.distinct || select.qualify) return undefined;
  const alias = item.ExprWithAlias?.alias;
  const whole = selectItemRanges(block)[items.indexOf(item)];
  if (!whole) return undefined;
  const range = {
    ...whole,
    to: alias ? alias.token - Number(isToken(statement.tokens[alias.token - 1], 'as')) : whole.to,
  };

  const origins = columnsIn(block, range);
  const uses = new Set(origins?.length ? origins.map(({ use }) => use) : statement.uses);
  const [use] = uses;
  if (!origins || !use || uses.size > 1) return undefined;
  // Another table may only be looked up. A join to many rows, or with a condition of its own, changes the figure.
  const tables = statement.uses.map(({ table }) => table.name);
  const isLookUp = (name: string): boolean =>
    name !== use.table.name && model.joins.some(({ from, to }) => to === name && tables.includes(from));
  if (!statement.uses.every((each) => each === use || isLookUp(each.table.name))) return undefined;
  if (block.sources.some((source) => !source.use) || findNodes(select.from, 'Value').length > 0) return undefined;

  const dateColumns = listDateColumns(model).map(({ name }) => name);
  const conditions: SqlAggregate['conditions'][number][] = [];
  let time: ColumnRef | undefined;
  for (const span of findConditionSpans(block, statement)) {
    const read = columnsIn(block, span);
    if (!read) return undefined;
    const columns = read.map((each) => ({ table: each.use.table.name, column: each.column.name }));
    const [first] = read;
    const isPeriod =
      first &&
      read.every(({ column }) => column === first.column) &&
      (isTimeOrDuration(first.column) || dateColumns.includes(`${first.use.table.name}.${first.column.name}`)) &&
      !isToken(statement.tokens[span.to - 1], 'null');
    if (!isPeriod) conditions.push({ sql: writeWithoutAliases(block, span), columns });
    else if (time && time.column !== first.column.name) return undefined;
    else [time] = columns;
  }
  const groupCount = select.group_by.All ? items.length - 1 : groupByKeys(select).length;
  return {
    table: use.table.name,
    sql: writeWithoutAliases(block, range),
    alias: alias?.name,
    conditions,
    time,
    groupCount,
  };
}

function selectItemRanges({ select, statement: { tokens } }: SelectBlock): TokenRange[] {
  const start = select.token ?? 0;
  const end = findClause(tokens, start, select, 'from');
  const ranges: TokenRange[] = [];
  for (let from = start + 1; from < end; ) {
    const to = findTokenAtSameDepth(tokens, from, (at) => at === end || isToken(tokens[at], ','));
    ranges.push({ from, to });
    from = to + 1;
  }
  return ranges;
}

/** Undefined if a name there is not a column of a table. */
function columnsIn({ statement }: SelectBlock, { from, to }: TokenRange): ColumnOrigin[] | undefined {
  const origins = [...statement.references]
    .filter(([token]) => from <= token && token < to)
    .map(([, { source, fields }]) => source?.use && fields[0]?.origins[0]);
  return origins.every((origin) => origin !== undefined) ? origins : undefined;
}

function writeWithoutAliases({ statement: { tokens, references } }: SelectBlock, { from, to }: TokenRange): string {
  let text = '';
  for (let at = from; at < to; at++) {
    const first = tokens[at];
    if (first && at > from && isApart(tokens[at - 1], first)) text += ' ';
    at = references.get(at)?.path.at(-1)?.token ?? at;
    text += tokens[at]?.text ?? '';
  }
  return text;
}
