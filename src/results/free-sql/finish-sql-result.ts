import type { Access } from '../../access/access.js';
import { applyScales } from '../../semantic/shown-values.js';
import { parseSqlQuery } from '../../sql/parser/parse.js';
import { resolveInSchema } from '../../sql/resolver/resolve-names.js';
import type { RelationField } from '../../sql/resolver/resolved-query.js';
import type { Result, ResultColumn } from '../../sql/result.js';
import { columnNameToWords } from '../../text/column-name-hints.js';
import { chooseColumnFormat } from './column-format.js';
import type { ColumnHint } from './column-hint.js';
import { markAdditiveColumns } from './mark-additive-columns.js';
import { findSqlLayout } from './sql-layout.js';
import { type TracedMeaning, traceMeaning } from './trace-meaning.js';

/** Gives each column of free SQL its role, labels and format, and each value as it is shown. */
export function finishSqlResult(
  result: Result,
  { sql, columns: hints = [] }: { readonly sql: string; readonly columns?: readonly ColumnHint[] },
  access: Pick<Access, 'schema' | 'dialect' | 'model'>,
): Result {
  const { schema, dialect, model } = access;
  const resolved = resolveInSchema(parseSqlQuery(sql, dialect.grammar), schema, dialect.grammar);
  const visible = resolved.result.fields.filter(({ hidden }) => !hidden);
  // The engine's columns are not always the resolver's: `*` over USING gives a shared column once.
  const fields = visible.length === result.columns.length ? visible : [];

  const columns = result.columns.map((column, at): ResultColumn => {
    const field = fields[at];
    const meaning = field ? traceMeaning(field, resolved, model) : {};
    const hint = hints.find(({ name }) => name.toLowerCase() === column.name.toLowerCase());
    const sourceRole = meaning.role ?? (hint && (hint.is === 'label' ? 'dimension' : 'measure'));
    const isFigure = column.type === 'number' && (sourceRole ?? 'measure') === 'measure';
    const { format, unit, scale } = isFigure ? chooseColumnFormat(column.name, meaning, hint, model.metrics) : {};
    const known = {
      sourceRole: isFigure ? (format ? 'measure' : sourceRole) : sourceRole === 'measure' ? undefined : sourceRole,
      names: field && namesFor(column, field, meaning),
      values: meaning.values,
      format,
      unit,
      scale: scale === 1 ? undefined : scale,
      additive: meaning.isQuotient || format === 'percent' ? false : undefined,
    };
    return { ...column, ...Object.fromEntries(Object.entries(known).filter(([, value]) => value !== undefined)) };
  });
  const described = applyScales({ ...result, columns });
  const layout = fields.length > 0 ? findSqlLayout(described, fields, resolved, model) : undefined;
  return layout ? { ...described, layout } : markAdditiveColumns(described, sql, access);
}

/** An alias that says something else is kept: the name in `staff.name AS collector` is not an account manager's. */
function namesFor({ name }: ResultColumn, { origins }: RelationField, { names }: TracedMeaning): ResultColumn['names'] {
  const own = [...origins.map(({ column }) => column.name), ...(names ?? [])];
  return own.some((word) => columnNameToWords(word) === columnNameToWords(name)) ? names : undefined;
}
