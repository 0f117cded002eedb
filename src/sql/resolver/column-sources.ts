import { memoize } from '../../base/memoize.js';
import { foldIdentifier } from '../names.js';
import { type ExprNode, findNodes, type IdentifierNode, type QueryNode } from '../tree.js';
import { type ColumnOrigin, getResolvedReference, type RelationField, type ResolvedSql } from './resolved-query.js';

/** Where the values of a column come from. Columns that only filter, join or sort its rows are not included. */
export interface ColumnSources {
  /** The table columns that it is, or is computed from: one for each mention of the table in FROM. */
  readonly origins: readonly ColumnOrigin[];
  /** Whether every value is that of one of those columns, unchanged. */
  readonly unchanged: boolean;
  /** False if it also reads a name or a table that is not known, so `origins` may lack some. */
  readonly complete: boolean;
}

/** The fields that one field reads directly. */
interface FieldInputs extends Omit<ColumnSources, 'origins'> {
  readonly fields: readonly RelationField[];
}

/**
 * Follows a field of a statement, such as one of its `result`, through aliases, `*`, subqueries, CTEs and set operations.
 *
 * The fields of a result match the engine's columns by position, with three exceptions: `*` gives a column of USING or
 * NATURAL once for each side, it gives nothing for an unknown table and a guess for a table function, and UNION BY NAME
 * has only the columns of its first part.
 */
export function traceColumnSources(field: RelationField, resolved: ResolvedSql): ColumnSources {
  const origins: ColumnOrigin[] = [];
  let [unchanged, complete] = [true, true];
  // A set, because the fields of a recursive CTE read each other.
  const reached = new Set([field]);
  for (const each of reached) {
    const inputs = directInputs(each, resolved);
    if (!inputs) origins.push(...each.origins);
    unchanged &&= inputs?.unchanged ?? true;
    complete &&= inputs?.complete ?? true;
    for (const input of inputs?.fields ?? []) reached.add(input);
  }
  return { origins, unchanged: unchanged && complete, complete };
}

/** The field, and every field that it is or is computed from. */
export function traceColumnInputs(field: RelationField, resolved: ResolvedSql): RelationField[] {
  const reached = new Set([field]);
  for (const each of reached) for (const input of directInputs(each, resolved)?.fields ?? []) reached.add(input);
  return [...reached];
}

/** The fields where its values are read or computed, and not just passed on: one for each part of a UNION. */
export function traceColumnBranches(field: RelationField, resolved: ResolvedSql): RelationField[] {
  const branches: RelationField[] = [];
  const reached = new Set([field]);
  for (const each of reached) {
    const inputs = directInputs(each, resolved);
    if (inputs?.unchanged && inputs.complete) for (const input of inputs.fields) reached.add(input);
    else branches.push(each);
  }
  return branches;
}

/** Undefined for a table's own column. */
function directInputs({ expr, computedBy, passesOn }: RelationField, resolved: ResolvedSql): FieldInputs | undefined {
  if (passesOn) return { fields: passesOn, unchanged: true, complete: passesOn.length > 0 };
  if (!expr) return computedBy === undefined ? undefined : computedInputs(computedBy, resolved);
  const fields = fieldsPassedOn(expr, resolved);
  return fields?.length ? { fields, unchanged: true, complete: true } : computedInputs(expr, resolved);
}

function fieldsPassedOn(expr: ExprNode, resolved: ResolvedSql): readonly RelationField[] | undefined {
  if (expr.Nested) return fieldsPassedOn(expr.Nested, resolved);
  if (expr.Subquery) return resolved.shapes.get(expr.Subquery)?.fields;
  const { path = [], fields, wholeRow } = getResolvedReference(expr, resolved) ?? {};
  // In `address.city`, the last name may be a part of a struct column.
  const last = path.at(-1);
  return last && !wholeRow && fields?.[0]?.name === foldIdentifier(last, resolved.grammar) ? fields : undefined;
}

/** Everything that the node reads, in any clause of its subqueries and windows too. */
function computedInputs(node: unknown, resolved: ResolvedSql): FieldInputs {
  const nodes = [node, namedWindowsUsed(node, resolved)];
  const references = findNodes<number>(nodes, 'token').flatMap((token) => resolved.references.get(token) ?? []);
  const selected = findNodes<QueryNode>(nodes, 'Subquery').flatMap((query) => resolved.shapes.get(query)?.fields ?? []);
  return {
    fields: [...references.flatMap(({ fields }) => fields), ...selected],
    unchanged: false,
    complete: references.every(({ fields }) => fields.length > 0),
  };
}

/** One window can build on another, so `OVER w` is taken to read the whole WINDOW clause. */
function namedWindowsUsed(node: unknown, resolved: ResolvedSql): unknown[] {
  const names = ['NamedWindow', 'window_name'].flatMap((key) => findNodes<IdentifierNode>(node, key));
  return names.flatMap(({ token }) =>
    windowClauses(resolved)
      .filter(({ tokens }) => tokens.has(token))
      .map(({ clause }) => clause),
  );
}

const windowClauses = memoize(({ blocks }: ResolvedSql) =>
  blocks.flatMap(({ select }) =>
    select.named_window ? { clause: select.named_window, tokens: new Set(findNodes<number>(select, 'token')) } : [],
  ),
);
