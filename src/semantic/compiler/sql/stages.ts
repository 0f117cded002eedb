import { derivedTable, type SelectClauses, withSqlAlias } from './syntax/select.js';

/** A SELECT whose first `keyCount` columns are the groups that its rows belong to. */
export interface KeyedSelect {
  readonly select: SelectClauses;
  readonly keyCount: number;
}

/**
 * Aggregates the rows of a SELECT by its first `keyCount` keys. `write` is given the names of the columns that follow
 * all its keys.
 */
export function aggregateStage(
  inner: KeyedSelect,
  keyCount: number,
  alias: string,
  write: (values: readonly string[]) => readonly string[],
): KeyedSelect {
  const names = inner.select.columns.map((_, index) =>
    index < inner.keyCount ? `${alias}_key_${index + 1}` : `${alias}_value_${index - inner.keyCount + 1}`,
  );
  const columns = inner.select.columns.map((column, index) => withSqlAlias(column, names[index] ?? ''));
  const keys = names.slice(0, keyCount);
  const from = [derivedTable({ ...inner.select, columns }, alias)];
  return { keyCount, select: { columns: [...keys, ...write(names.slice(inner.keyCount))], from, groupBy: keys } };
}
