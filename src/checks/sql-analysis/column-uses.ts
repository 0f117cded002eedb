import { traceColumnSources } from '../../sql/resolver/column-sources.js';
import {
  type FromItem,
  getResolvedReference,
  type RelationField,
  type SelectBlock,
} from '../../sql/resolver/resolved-query.js';
import type { Column, Table } from '../../sql/schema.js';
import type { ExprNode } from '../../sql/tree.js';
import { walkOutsideSubqueries } from './expressions.js';

/** A column of one FROM item, under the name that the resolver gives its field. */
export interface ColumnUse {
  readonly source: FromItem;
  readonly name: string;
}

/** A select item or a grouping key. */
export interface BlockValue {
  /** Left out for a column that `*` selects. */
  readonly expr?: ExprNode;
  /** Set if it is a plain column. */
  readonly column?: ColumnUse;
  readonly reads: readonly ColumnUse[];
}

/** Undefined unless the expression is a plain column of a FROM item. */
export function getColumnUse(expr: ExprNode | undefined, { statement }: SelectBlock): ColumnUse | undefined {
  const reference = getResolvedReference(expr, statement);
  const source = reference?.source ?? reference?.owner;
  if (!reference || !source || reference.wholeRow) return undefined;
  return { source, name: reference.fields[0]?.name ?? reference.path.at(-1)?.name ?? '' };
}

/** Every column that a node reads outside its subqueries. */
export function findColumnUses(node: unknown, block: SelectBlock): ColumnUse[] {
  const uses: ColumnUse[] = [];
  walkOutsideSubqueries(node, (key, value) => {
    const use =
      key === 'Identifier' || key === 'CompoundIdentifier' ? getColumnUse({ [key]: value }, block) : undefined;
    if (use && !uses.some(({ source, name }) => source === use.source && name === use.name)) uses.push(use);
  });
  return uses;
}

/** The one stored column that a use comes from unchanged, through any CTEs and subqueries. */
export function traceToStoredColumn(
  use: ColumnUse | undefined,
  { statement }: SelectBlock,
): { table: Table; column: Column } | undefined {
  const field = use?.source.fields.find(({ name }) => name === use.name);
  const sources = field && traceColumnSources(field, statement);
  const [origin, another] = sources?.unchanged ? sources.origins : [];
  return origin && !another ? { table: origin.use.table, column: origin.column } : undefined;
}

export function exprValue(expr: ExprNode, block: SelectBlock): BlockValue {
  return { expr, column: getColumnUse(expr, block), reads: findColumnUses(expr, block) };
}

/** The value of one of the block's `outputs`. */
export function outputValue(field: RelationField, block: SelectBlock): BlockValue {
  // A star puts the fields of the sources themselves among the outputs.
  const source = block.sources.find(({ fields }) => fields.includes(field));
  if (!source) return field.expr ? exprValue(field.expr, block) : { reads: [] };
  const column = { source, name: field.name ?? '' };
  return { column, reads: [column] };
}

/** What a CTE or subquery selects for this column, in terms of its own block. */
export function definingValue({ source: { inner, fields }, name }: ColumnUse): BlockValue | undefined {
  const output = inner?.outputs[fields.findIndex((field) => field.name === name)];
  return inner && output && outputValue(output, inner);
}

export function sourceColumnNames({ fields }: FromItem): string[] {
  return fields.map(({ name }) => name ?? '');
}
