import { findTokenAtSameDepth } from '../../sql/clauses.js';
import { insertBefore, type SqlEdit } from '../../sql/edits.js';
import { isToken } from '../../sql/parser/tokens.js';
import type { ResolvedSql } from '../../sql/resolver/resolved-query.js';
import { type FunctionCallNode, findNodes, functionName, type IdentifierNode } from '../../sql/tree.js';
import { visitReferences } from '../../sql/visit-references.js';
import { decimalDivisionEdits, holdsDecimal } from '../decimal-division.js';

export function findCorrections(resolved: ResolvedSql): SqlEdit[] {
  return [...decimalAverageEdits(resolved), ...sessionZoneEdits(resolved), ...decimalDivisionEdits(resolved)];
}

/**
 * A zoned value has the days and hours of its own zone, which most connectors make UTC. It is moved to the session's
 * only where it is computed on, since a comparison must see the bare column to skip partitions.
 */
function sessionZoneEdits({ query, references, grammar }: ResolvedSql): SqlEdit[] {
  const paths = new Map<number, readonly IdentifierNode[]>();
  for (const key of ['Function', 'Cast', 'Extract'])
    visitReferences(
      findNodes<object>(query, key).map((node) => ({ [key]: node })),
      grammar,
      {
        column: (path) => paths.set(path[0]?.token ?? -1, path),
      },
    );
  const isZoned = (at: number): boolean =>
    (references.get(at)?.fields ?? []).some(({ origins }) =>
      origins.some(({ column }) => /^timestamp.* with time zone$/.test(column.nativeType)),
    );
  return [...paths]
    .filter(([at]) => isZoned(at))
    .flatMap(([at, path]) => [
      insertBefore(at, 'at_timezone('),
      insertBefore((path.at(-1)?.token ?? at) + 1, ', current_timezone())'),
    ]);
}

/** The average of a decimal is rounded to the column's decimals. */
function decimalAverageEdits(resolved: ResolvedSql): SqlEdit[] {
  const { query, tokens } = resolved;
  return findNodes<FunctionCallNode>(query, 'Function')
    .filter((call) => functionName(call) === 'avg' && holdsDecimal(call.args, resolved))
    .flatMap(({ name }) => {
      const inside = (name[0]?.Identifier.token ?? 0) + 2;
      const start = inside + Number(isToken(tokens[inside], 'distinct', 'all'));
      return [
        insertBefore(start, '1.00000000 * ('),
        insertBefore(
          findTokenAtSameDepth(tokens, start, () => false),
          ')',
        ),
      ];
    });
}
