import { hasSqlFeature } from '../../sql/grammar.js';
import type { ResultColumn } from '../../sql/result.js';
import { columnNameSuggests } from '../../text/column-name-hints.js';
import { allTime, type Period } from '../../text/periods/period.js';
import { writeDimensionConditions } from '../compiler/sql/conditions.js';
import { writeDimensionOperand } from '../compiler/sql/dimension-sql.js';
import { type JoinBuilder, type SqlWriteContext, selectFrom } from '../compiler/sql/join-builder.js';
import { createNameAllocator, writeIdentifier } from '../compiler/sql/syntax/identifiers.js';
import { writeOrderBy } from '../compiler/sql/syntax/order-by.js';
import { asSubquery, type SelectClauses, withSqlAlias, writeSelect } from '../compiler/sql/syntax/select.js';
import { periodConditions, type ScopedTimeColumn, writeLocalTime } from '../compiler/sql/time.js';
import { parseModelExpression, writeCondition } from '../expression.js';
import type { SemanticModel, TimeColumn } from '../model.js';
import { listDateColumns } from '../queries/query-fields.js';
import { holdsDates } from '../time-storage.js';
import type { ListField } from './list-fields.js';
import type { ListPlan } from './plan-list.js';

interface ListSelect {
  /** Its last column, which `columns` leaves out, counts the rows before any limit. */
  readonly select: SelectClauses;
  readonly columns: readonly ResultColumn[];
}

export function buildListSelect(plan: ListPlan, period: Period | null, context: SqlWriteContext): ListSelect {
  const { table, shown, filters, sorts, time, counted } = plan;
  const { dialect, model } = context;
  const allocateName = createNameAllocator();
  const columns = shown.map(
    (field): ResultColumn => ({
      ...describeField(field, allocateName, model),
      ...(field.isReason && { isReason: true }),
    }),
  );
  const countAlias = writeIdentifier(allocateName('total_rows'), dialect);

  const select = selectFrom(table.name, context, (scope) => {
    const dated = (column: TimeColumn, sql: string): ScopedTimeColumn => ({
      time: column,
      sql,
      period: (column === time && period) || allTime,
      firstMonth: 1,
    });
    const values = shown.map((field, at) => {
      const [sql, stored] = [writeField(field, scope, context), findStoredTime(field, model)];
      return withSqlAlias(
        stored ? writeLocalTime(dated(stored, sql), context) : sql,
        writeIdentifier(columns[at]?.name ?? '', dialect),
      );
    });
    const conditions = filters.map(({ field: { dimension, steps }, filter }) => ({ dimension, steps, filter }));
    const sortSql = new Map(sorts.map(({ field }) => [field.dimension, writeField(field, scope, context)]));
    return {
      columns: values,
      where: [
        ...(time && period ? periodConditions(dated(time, scope.columnWriter([])(time)), context) : []),
        ...(counted?.filter
          ? [writeCondition(parseModelExpression(counted.filter, table.name, context), scope.columnWriter([]))]
          : []),
        ...writeDimensionConditions(conditions, scope, context),
      ],
      orderBy: sorts.flatMap(({ field, direction }) => {
        const name = sortSql.get(field.dimension) ?? '';
        const isNullable =
          field.steps.length > 0 ||
          (field.column?.nullable !== false && !table.primaryKey.includes(field.column?.name ?? ''));
        return writeOrderBy(
          [{ by: field.dimension, direction }],
          () => ({ name, nullable: isNullable ? name : undefined }),
          dialect,
        );
      }),
    };
  });
  const count = hasSqlFeature(dialect.grammar, 'window functions')
    ? 'COUNT(*) OVER ()'
    : asSubquery(writeSelect({ columns: ['COUNT(*)'], from: select.from, where: select.where }));
  return { select: { ...select, columns: [...select.columns, withSqlAlias(count, countAlias)] }, columns };
}

/** A masked column can be shown, as its masks, though not tested. */
function writeField({ dimension, column, steps }: ListField, scope: JoinBuilder, context: SqlWriteContext): string {
  const writeColumn = scope.columnWriter(steps);
  return column
    ? writeColumn({ table: dimension.table, column: column.name })
    : writeDimensionOperand(dimension, { writeColumn }, context);
}

function findStoredTime({ dimension, column }: ListField, model: SemanticModel): TimeColumn | undefined {
  return listDateColumns(model).find(
    ({ time }) => time.table === dimension.table && time.column === column?.name && time.storage !== 'unknown',
  )?.time;
}

function describeField(field: ListField, allocateName: (name: string) => string, model: SemanticModel): ResultColumn {
  const { dimension, column, meaning, steps } = field;
  const isPlainColumn = dimension.sql === '';
  const name = allocateName(
    isPlainColumn && steps.length === 0 && column ? column.name : dimension.name.replace('.', '_'),
  );
  const time = findStoredTime(field, model);
  const type = column?.masked ? 'text' : (column?.type ?? 'text');
  const named = { name, names: meaning.names ?? (isPlainColumn ? undefined : dimension.names) };
  if (time) return { ...named, type: holdsDates(time) ? 'date' : 'datetime', role: 'time' };
  const { role, format, unit, scale, values = {} } = meaning;
  const isFigure =
    type === 'number' &&
    (role ? role === 'measure' : !columnNameSuggests(name, 'identifier') && !columnNameSuggests(name, 'year'));
  return isFigure
    ? { ...named, type, role: 'measure', format, unit, additive: false, ...(scale !== 1 && { scale }) }
    : { ...named, type, role: 'dimension', ...(Object.keys(values).length > 0 && { values }) };
}
