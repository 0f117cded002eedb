import { ignoreProblem } from '../../../base/problem.js';
import type { SqlGrammar } from '../../../sql/grammar.js';
import { isToken, type SqlToken, tokenizeSql } from '../../../sql/parser/tokens.js';
import type { SemanticModelDraft } from '../model-draft.js';
import type { TableOutline } from '../profiling/table-outline.js';
import type { Proposals } from './proposal-schema.js';

/**
 * Leaves out what would run without an error and still be wrong or unsafe: SQL with a subquery or a sensitive column,
 * and a comparison with a text that no column is known to hold, which would always give 0.
 */
export function screenProposals(
  proposals: Proposals,
  draft: SemanticModelDraft,
  outlines: readonly TableOutline[],
  codes: ReadonlySet<string>,
  grammar: SqlGrammar,
): Proposals {
  const fields = outlines.flatMap((outline) => outline.fields);
  const known = new Set([
    '',
    ...codes,
    ...fields.flatMap(({ values, codeLabels }) => [...values, ...codeLabels.keys()]),
  ]);
  const byName = new Map(outlines.map((outline) => [outline.table.name.toLowerCase(), outline]));

  function isSound({ table = '', sql, filter }: { table?: string; sql?: string; filter?: string }): boolean {
    if (table && !byName.has(table.toLowerCase())) return false;
    const tokens = ignoreProblem(() => tokenizeSql([sql, filter].filter(Boolean).join(' , '), grammar));
    const isSensitive = ({ value }: SqlToken, at: number): boolean => {
      const owner = isToken(tokens?.[at - 1], '.') ? tokens?.[at - 2]?.value : table;
      const columns = [...(byName.get(owner?.toLowerCase() ?? '')?.sensitive.keys() ?? [])];
      return columns.some((column) => column.toLowerCase() === value.toLowerCase());
    };
    return (
      tokens?.every((token, at) =>
        token.kind === 'string'
          ? known.has(token.value) || !isCompared(tokens, at)
          : !isToken(token, 'select') && !isSensitive(token, at),
      ) ?? false
    );
  }
  return {
    ...proposals,
    metrics: proposals.metrics.filter((each) => isSound({ table: draft.metrics[each.key]?.table, ...each })),
    dimensions: proposals.dimensions.filter((each) => isSound({ table: draft.dimensions[each.key]?.table, ...each })),
    funnels: proposals.funnels.filter(({ steps }) => steps.every(isSound)),
    retention: proposals.retention.filter(({ start, back }) => isSound(start) && isSound(back)),
  };
}

/** Whether the text is on the right of `=` or `<>`, or in the list of an IN. */
function isCompared(tokens: readonly SqlToken[], at: number): boolean {
  let start = at - 1;
  if (isToken(tokens[start], '=', '<>', '!=')) return true;
  while (isToken(tokens[start], ',') || tokens[start]?.kind === 'string') start--;
  return isToken(tokens[start], '(') && isToken(tokens[start - 1], 'in');
}
