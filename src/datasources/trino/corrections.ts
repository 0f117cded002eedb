import { insertBefore, type SqlEdit } from '../../sql/edits.js';
import type { ResolvedSql } from '../../sql/resolver/resolved-query.js';
import { findNodes, type IdentifierNode } from '../../sql/tree.js';
import { visitReferences } from '../../sql/visit-references.js';
import { averageArgumentEdits } from '../average-edits.js';
import { decimalDivisionEdits, holdsDecimal } from '../decimal-division.js';

export function findCorrections(resolved: ResolvedSql): SqlEdit[] {
  const averages = averageArgumentEdits(resolved, '1.00000000', ({ args }) => holdsDecimal(args, resolved));
  return [...averages, ...sessionZoneEdits(resolved), ...decimalDivisionEdits(resolved)];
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
