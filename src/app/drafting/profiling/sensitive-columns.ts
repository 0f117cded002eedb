import { classifyColumn } from '../../../semantic/sensitivity/classify-column.js';
import { hasJudgedValues, judgeValues } from '../../../semantic/sensitivity/judge-values.js';
import type { Table } from '../../../sql/schema.js';
import type { SampledField } from './sampled-table.js';

const judgedValues = 200;

/** Why a column counts as sensitive: its `name` or comment, or what its values look like. */
export function sensitivityReason(table: Table, { column, words, values }: SampledField): string | undefined {
  const verdict =
    classifyColumn(table, { ...column, name: words }) ??
    classifyColumn(
      table,
      column,
      hasJudgedValues(column) ? judgeValues(table, column, values.slice(0, judgedValues)) : undefined,
    );
  // A draft's samples are cut short, so JSON is left to be judged at run time.
  return !verdict || verdict.basis === 'unreadable JSON' ? undefined : (verdict.detail ?? 'name');
}
