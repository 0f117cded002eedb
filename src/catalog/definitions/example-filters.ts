import type { Access } from '../../access/access.js';
import { groupBy } from '../../base/group-by.js';
import { isAggregateCall } from '../../sql/functions.js';
import { type ParsedSql, parseSqlQuery } from '../../sql/parser/parse.js';
import { resolveInSchema } from '../../sql/resolver/resolve-names.js';
import { type ColumnOrigin, getColumnOrigin, type ResolvedSql } from '../../sql/resolver/resolved-query.js';
import type { Join } from '../../sql/schema.js';
import {
  type ExprNode,
  type FunctionCallNode,
  findExprs,
  findNodes,
  type LiteralNode,
  walkTree,
} from '../../sql/tree.js';

/** The rows that an example names: one for each combination of the columns' values. */
export interface NamedRows {
  readonly table: string;
  readonly columns: readonly string[];
  /** For each column, its literals. */
  readonly values: readonly (readonly string[])[];
}

interface ExampleFilters {
  readonly named: readonly NamedRows[];
  /** It may also name rows in a way that cannot be looked up, such as a pattern, a range of ids or a comment. */
  readonly unclear: boolean;
}

interface LiteralFilter extends ColumnOrigin {
  readonly literals: readonly LiteralNode[];
  readonly negated: boolean;
}

/** Text that names no row: dates, date formats, units of time and punctuation. */
const neutralText =
  /^(?:[^\p{L}\p{N}]|%[a-z]|\b(?:19|20)\d\d(?:[01]\d[0-3]\d)?\b|(?<!\d)\d{1,2}(?!\d)|\b(?:yyyy|mm|dd|now|start of|localtime|(?:hour|day|week|month|quarter|year)s?)\b)*$/iu;

/** An id in a foreign key also names the row that it points at, because the question may give that row's name. */
export function findExampleFilters(
  sql: string,
  { schema, dialect }: Pick<Access, 'schema' | 'dialect'>,
  joins: readonly Join[],
): ExampleFilters {
  const resolved = resolveInSchema(parseSqlQuery(sql, dialect.grammar), schema, dialect.grammar);
  const selects = resolved.blocks.map(({ select }) => select);
  const filters = findLiteralFilters(selects, resolved);
  const lookedUp = new Set(filters.flatMap(({ literals }) => literals.map(({ token }) => token)));

  const together = [...groupBy(filters, (each) => (each.negated ? each : each.use)).values()].map(
    (group): NamedRows => {
      const byColumn = groupBy(group, ({ column }) => column.name);
      return {
        table: group[0]?.use.table.name ?? '',
        columns: [...byColumn.keys()],
        values: [...byColumn.values()].map((some) =>
          some.flatMap(({ literals }) => literals.map(({ token }) => resolved.tokens[token]?.value ?? '')),
        ),
      };
    },
  );
  const pointedAt = together.flatMap(({ table, columns, values }) =>
    joins
      .filter((join) => join.from === table && join.columns.every((column) => columns.includes(column)))
      .map((join) => ({
        table: join.to,
        columns: join.references,
        values: join.columns.map((column) => values[columns.indexOf(column)] ?? []),
      })),
  );

  const isKey = ({ use: { table }, column }: ColumnOrigin): boolean =>
    [...table.primaryKey, ...table.uniqueKeys.flat()].includes(column.name) ||
    joins.some((join) => join.from === table.name && join.columns.includes(column.name)) ||
    joins.some((join) => join.to === table.name && join.references.includes(column.name));
  const comparesKeyWithLiteral = (test: unknown): boolean => {
    const tokens = tokensOutsideAggregates(test, resolved);
    const origins = tokens.flatMap((at) => resolved.references.get(at)?.fields ?? []).flatMap((field) => field.origins);
    const hasLiteral = tokens.some((at) => !lookedUp.has(at) && /number|string/.test(resolved.tokens[at]?.kind ?? ''));
    return hasLiteral && origins.some(isKey);
  };
  const tests = [
    ...findExprs(selects, 'BinaryOp').filter(({ op }) => op !== 'And' && op !== 'Or'),
    ...['In', 'Between', 'Like'].flatMap((key) => findNodes(selects, key)),
  ];
  const unclear =
    hasComment(resolved) ||
    tests.some(comparesKeyWithLiteral) ||
    resolved.tokens.some(({ kind, value }, at) => kind === 'string' && !lookedUp.has(at) && !neutralText.test(value));
  return { named: [...together, ...pointedAt], unclear };
}

/** Each `column = literal` and `column IN (literals)`, and their negations. */
function findLiteralFilters(node: unknown, resolved: ResolvedSql): LiteralFilter[] {
  const compared = (expr: ExprNode, list: readonly ExprNode[], negated: boolean): LiteralFilter[] => {
    const origin = getColumnOrigin(expr, resolved);
    const literals = list.flatMap(({ Value }) => (Value && Value.literal !== 'keyword' ? [Value] : []));
    return origin && literals.length > 0 ? [{ ...origin, literals, negated }] : [];
  };
  return [
    ...findExprs(node, 'BinaryOp')
      .filter(({ op }) => op === 'Eq' || op === 'NotEq')
      .flatMap(({ left, op, right }) => [
        ...compared(left, [right], op !== 'Eq'),
        ...compared(right, [left], op !== 'Eq'),
      ]),
    ...findExprs(node, 'In').flatMap(({ expr, target, negated = false }) => compared(expr, target.List ?? [], negated)),
  ];
}

/** Subqueries are left out too, since their own comparisons are judged one by one. */
function tokensOutsideAggregates(node: unknown, { grammar }: ResolvedSql): number[] {
  const tokens: number[] = [];
  walkTree(node, (key, value) => {
    if (key === 'token') tokens.push(value as number);
    return key !== 'Subquery' && !(key === 'Function' && isAggregateCall(value as FunctionCallNode, grammar));
  });
  return tokens;
}

function hasComment({ sql, tokens }: ParsedSql): boolean {
  return [...tokens, undefined].some((token, at) => /[^\s;]/.test(sql.slice(tokens[at - 1]?.to ?? 0, token?.from)));
}
