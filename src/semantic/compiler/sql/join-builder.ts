import { throwProblem } from '../../../base/problem.js';
import type { Calendar } from '../../../text/periods/period.js';
import type { ColumnWriter, SchemaWithDialect } from '../../expression.js';
import { findJoinPath, type JoinStep, toOneSteps } from '../../join-path.js';
import type { AskerRows, SemanticModel, TimeColumn } from '../../model.js';
import { requireTable } from '../../schema-lookup.js';
import { createNameAllocator, writeIdentifier, writeTableName } from './syntax/identifiers.js';
import type { SelectClauses } from './syntax/select.js';

export interface CompileContext extends SchemaWithDialect {
  readonly model: SemanticModel;
  readonly calendar: Calendar;
  /** The zone of the datasource's zoneless timestamps. */
  readonly dataTimezone: string;
  /** What the filter `me` means, by dimension. */
  readonly askerRows?: ReadonlyMap<string, AskerRows>;
  /** The first day on which a time column has rows. It is known for a time source with `needsStart`. */
  readonly dataStart?: (time: TimeColumn) => string | undefined;
}

export interface SqlWriteContext extends CompileContext {
  /** Collects the tables that the statement reads. */
  readonly tables: Set<string>;
}

/** The FROM clause of one SELECT. Joins are added as columns of other tables are requested. */
export interface JoinBuilder {
  /** Returns a writer for the columns of the table at the end of `steps`, and of the tables that it references. */
  columnWriter(steps: readonly JoinStep[]): ColumnWriter;
  /** Left-joins a subquery, or cross-joins it if `on` is empty, and returns its alias. Asking twice joins it once. */
  joinSubquery(query: string, preferredName: string, on: readonly (readonly [outer: string, column: string])[]): string;
}

/**
 * A SELECT from `table`, or from a `subquery` in its place, with only the joins that `write` uses. Without joins,
 * columns are not qualified.
 */
export function selectFrom(
  table: string,
  writeContext: SqlWriteContext,
  write: (scope: JoinBuilder) => Omit<SelectClauses, 'from'>,
  subquery?: string,
): SelectClauses {
  const qualified = buildSelect(table, writeContext, write, true, subquery);
  return qualified.from.length > 1 ? qualified : buildSelect(table, writeContext, write, false, subquery);
}

function buildSelect(
  root: string,
  writeContext: SqlWriteContext,
  write: (scope: JoinBuilder) => Omit<SelectClauses, 'from'>,
  qualify: boolean,
  subquery: string | undefined,
): SelectClauses {
  const { schema, dialect, model } = writeContext;
  const name = (text: string): string => writeIdentifier(text, dialect);
  const allocateAlias = createNameAllocator();
  const addTable = (tableName: string): { alias: string; text: string } => {
    const table = requireTable(schema, tableName);
    writeContext.tables.add(tableName);
    const written = writeTableName(table, writeContext);
    const alias = name(allocateAlias(table.path[1]));
    return { alias, text: alias === written ? written : `${written} AS ${alias}` };
  };
  const first = addTable(root);
  const from = [subquery ? `${subquery} AS ${first.alias}` : first.text];
  const aliases = new Map<string, string>();

  const addJoin = (outer: string, step: JoinStep): string => {
    const key = JSON.stringify([outer, step.columns, step.to, step.references]);
    const known = aliases.get(key);
    if (known) return known;
    const { alias, text } = addTable(step.to);
    const on = step.references.map(
      (column, index) => `${alias}.${name(column)} = ${outer}.${name(step.columns[index] ?? '')}`,
    );
    from.push(`LEFT JOIN ${text} ON ${on.join(' AND ')}`);
    aliases.set(key, alias);
    return alias;
  };
  const select = write({
    columnWriter: (steps) => (ref) => {
      const startTable = steps.at(-1)?.to ?? root;
      const remainingSteps = toOneSteps(findJoinPath(model, startTable, ref.table));
      if (!remainingSteps) throwProblem('join_path_not_unique', { from: startTable, to: ref.table });
      const alias = [...steps, ...remainingSteps].reduce(addJoin, first.alias);
      return qualify ? `${alias}.${name(ref.column)}` : name(ref.column);
    },
    joinSubquery(query, preferredName, on) {
      const key = JSON.stringify([query, on]);
      const known = aliases.get(key);
      if (known) return known;
      const alias = allocateAlias(preferredName);
      const pairs = on.map(([outer, column]) => `${alias}.${name(column)} = ${outer}`);
      from.push(
        on.length > 0 ? `LEFT JOIN ${query} AS ${alias} ON ${pairs.join(' AND ')}` : `CROSS JOIN ${query} AS ${alias}`,
      );
      aliases.set(key, alias);
      return alias;
    },
  });
  return { ...select, from };
}
