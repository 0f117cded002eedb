import {
  type ColumnOrigin,
  getColumnOrigin,
  getResolvedReference,
  type ResolvedSql,
  type TableUse,
} from '../../sql/resolver/resolved-query.js';
import { conjuncts, type ExprNode, type RelationNode, walkTree } from '../../sql/tree.js';

/** `own = other`, which holds in every row of the SELECT that has a row of the table. */
export interface JoinEquality {
  readonly own: ColumnOrigin;
  readonly other: ColumnOrigin;
  readonly expr: ExprNode;
}

const innerJoins = ['Join', 'Inner', 'CrossJoin'];
const leftJoins = ['Left', 'LeftOuter'];

/**
 * The equalities that a row of the table must meet to have any effect on its SELECT, as one list for each ON or WHERE.
 * A SELECT with any but inner and left joins has none, since those can keep a row that matches nothing.
 */
export function findJoinEqualities(use: TableUse, resolved: ResolvedSql): JoinEquality[][] {
  const { select, sources } = use.block;
  if (new Set(sources.map(({ name }) => name)).size < sources.length) return [];
  const clauses: JoinEquality[][] = [];
  const everyRelation: RelationNode[] = [];
  for (const { relation: first, joins = [] } of select.from ?? []) {
    // ON cannot read across a comma: there the engine would take the name for one of an outer query.
    const inScope = [first];
    for (const { relation, join_operator: operator } of joins) {
      inScope.push(relation);
      const [kind = '', constraint] = Object.entries(operator as object)[0] ?? [];
      const isInner = innerJoins.includes(kind);
      if (!isInner && !(leftJoins.includes(kind) && constraint?.On)) return [];
      if (isInner || relation.Table === use.node) clauses.push(equalitiesIn(constraint?.On, use, inScope, resolved));
    }
    everyRelation.push(...inScope);
  }
  if (everyRelation.some(({ NestedJoin }) => NestedJoin)) return [];
  return [...clauses, equalitiesIn(select.selection, use, everyRelation, resolved)];
}

function equalitiesIn(
  condition: ExprNode | undefined,
  use: TableUse,
  inScope: readonly RelationNode[],
  resolved: ResolvedSql,
): JoinEquality[] {
  const originOf = (expr: ExprNode): ColumnOrigin | undefined => {
    const origin = getResolvedReference(expr, resolved)?.wholeRow ? undefined : getColumnOrigin(expr, resolved);
    return origin && inScope.some(({ Table }) => Table === origin.use.node) ? origin : undefined;
  };
  return requiredConditions(condition).flatMap((expr) => {
    const test = expr.BinaryOp;
    const sides = test?.op === 'Eq' ? [originOf(test.left), originOf(test.right)] : [];
    const own = sides.find((side) => side?.use === use);
    const other = sides.find((side) => side?.use !== use);
    return own && other ? { own, other, expr } : [];
  });
}

/** The parser gives OR the wrong precedence after some operators, so any OR outside brackets leaves nothing certain. */
function requiredConditions(condition: ExprNode | undefined): ExprNode[] {
  let hasOr = false;
  walkTree(condition, (key, value) => {
    hasOr ||= key === 'op' && (value === 'Or' || value === 'Xor');
    return key !== 'Nested';
  });
  return hasOr ? [] : conjuncts(condition).flatMap((expr) => (expr.Nested ? requiredConditions(expr.Nested) : expr));
}
