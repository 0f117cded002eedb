import type { SemanticModel } from '../../semantic/model.js';
import { rowSpanOf, rowsCutBy } from '../../semantic/row-spans.js';
import type { SelectBlock } from '../../sql/resolver/resolved-query.js';
import type { CheckFinding } from '../check-finding.js';
import type { PeriodCheckContext } from './check-periods.js';
import { findDeclaredTimeColumn, findTimePredicates } from './time-predicates.js';

/** Finds SQL that filters rows of whole months, say, for a period that covers only a part of one. */
export function checkCutRows(
  blocks: readonly SelectBlock[],
  model: SemanticModel,
  { periods, calendar }: Pick<PeriodCheckContext, 'periods' | 'calendar'>,
): CheckFinding[] {
  return blocks
    .flatMap((block) => findTimePredicates(block, model))
    .flatMap(({ table, column }): CheckFinding[] => {
      const time = findDeclaredTimeColumn(table, column, model);
      const span = rowSpanOf(time);
      if (!time || !span || periods.every((period) => rowsCutBy(period, time, calendar).length === 0)) return [];
      const repair = `Each row of ${table.name} stands for a whole ${span}, and the period covers only part of one. Use a metric query, which prorates by days, or else prorate in the SQL.`;
      return [{ kind: 'rows_cut', table: table.name, span, certain: true, repair }];
    });
}
