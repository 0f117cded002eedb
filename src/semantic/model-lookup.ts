import type { Table } from '../sql/schema.js';
import type { Metric, SemanticModel, TableModel } from './model.js';

/** What the model file says about a table. */
export function findTableModel({ tables }: Pick<SemanticModel, 'tables'>, table: string): TableModel | undefined {
  return tables.find(({ name }) => name === table);
}

/** The key that the model file gives the table, or else its primary key. */
export function tableKeyOf(model: SemanticModel, table: Pick<Table, 'name' | 'primaryKey'>): readonly string[] {
  return findTableModel(model, table.name)?.key ?? table.primaryKey;
}

export function tableHasTime(model: SemanticModel, table: string): boolean {
  return findTableModel(model, table)?.time !== undefined;
}

/** The metric that holds this one's target. */
export function findGoal({ target }: Metric, { metrics }: SemanticModel): Metric | undefined {
  return metrics.find(({ name }) => name === target);
}
