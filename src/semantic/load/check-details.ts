import { throwProblem } from '../../base/problem.js';
import { isToOne, requireListField } from '../lists/list-fields.js';
import type { SemanticModel } from '../model.js';
import type { DeclaredTable } from './joins.js';
import { collectMistakes, type ModelLoadContext } from './load-context.js';

/** `details` may name dimensions, so they are checked once the whole model is read. */
export function checkDetails(
  tables: readonly DeclaredTable[],
  model: SemanticModel,
  loadContext: ModelLoadContext,
): void {
  for (const { path, entry, table } of tables)
    for (const name of entry.details ?? [])
      collectMistakes(loadContext, [...path, 'details'], () => {
        if (!isToOne(requireListField(name, table, { model, schema: loadContext.schema })))
          throwProblem('list_field_fans_out', { table: table.name, name });
      });
}
