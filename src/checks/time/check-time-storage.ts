import { problemDetail } from '../../base/problem.js';
import type { ProblemDetail } from '../../base/problems/definition.js';
import { writeIdentifier } from '../../semantic/compiler/sql/syntax/identifiers.js';
import { storageOfValues } from '../../semantic/load/time/stored-time-format.js';
import type { TimeColumn } from '../../semantic/model.js';
import type { Dialect } from '../../sql/dialect.js';
import { traceColumnSources } from '../../sql/resolver/column-sources.js';
import type { ResolvedSql } from '../../sql/resolver/resolved-query.js';
import type { Column, Table } from '../../sql/schema.js';
import { type ExprNode, walkTree } from '../../sql/tree.js';
import { type ProbeOptions, probeStoredValues } from '../probe.js';
import { type StoredTime, type TimeForm, type TimeReading, timeFormOf, timeReadingsOf } from './time-forms.js';
import { findDeclaredTimeColumn } from './time-predicates.js';

const maxProbes = 4;

/**
 * Finds a time column that is read or compared in a form that it is not stored in, such as milliseconds as seconds.
 * Engines answer that with NULL, no rows or a far-off year, and seldom with an error.
 */
export async function checkTimeStorage(
  resolved: ResolvedSql,
  options: ProbeOptions,
): Promise<ProblemDetail | undefined> {
  const { model, dialect } = options.reader;
  const nodes: ExprNode[] = [];
  walkTree(resolved.query, (key, value) => {
    if (/^[A-Z]/.test(key)) nodes.push({ [key]: value });
  });
  const readings = nodes.flatMap(timeReadingsOf);
  const probed = await probeUndeclaredColumns(readings, resolved, options);
  const storageOf = (table: Table, column: Column): TimeColumn['storage'] | undefined =>
    findDeclaredTimeColumn(table, column, model)?.storage ??
    probed.get(column) ??
    (!dialect.hasDynamicTypes && (column.type === 'date' || column.type === 'datetime') ? column.type : undefined);
  const formOf = (expr: ExprNode): TimeForm | undefined => timeFormOf(expr, { resolved, storageOf });

  for (const { expr, needs } of readings) {
    const form = formOf(expr);
    if (form?.source && !isReadableAs(form, needs, dialect))
      return problemDetail('stored_time_misread', describeSource(form.source, dialect));
  }
  for (const pair of nodes.flatMap(comparedPairs)) {
    const [left, right] = pair.map(formOf);
    const sources = [left?.source, right?.source].filter((source) => source !== undefined);
    const source = sources.find(({ storage }) => /^(epoch|yyyymm|month)/.test(storage)) ?? sources[0];
    if (left && right && source && !areComparable(left, right, pair, dialect))
      return problemDetail('stored_time_compared_with_date', describeSource(source, dialect));
  }
  return undefined;
}

function comparedPairs({ BinaryOp: test, Between: between, In: among }: ExprNode): ExprNode[][] {
  if (test) return /^((Not)?Eq|[GL]t(Eq)?)$/.test(String(test.op)) ? [[test.left, test.right]] : [];
  if (between) return [between.low, between.high].map((bound) => [between.expr, bound]);
  if (!among) return [];
  const { List: items = [], Subquery } = among.target;
  return [...items, ...(Subquery ? [{ Subquery }] : [])].map((item) => [among.expr, item]);
}

function isSameForm(left: TimeForm, right: TimeForm): boolean {
  return left.kind === right.kind && left.perSecond === right.perSecond;
}

function isReadableAs(form: TimeForm, needs: TimeForm, { hasDynamicTypes }: Dialect): boolean {
  // An engine with types reads 20260301 as a day, and a date as a date, or else refuses it.
  if (!hasDynamicTypes && (form.kind === 'moment' || (form.kind === 'yyyymmdd' && needs.kind === 'moment')))
    return true;
  return isSameForm(form, needs);
}

function areComparable(left: TimeForm, right: TimeForm, pair: readonly ExprNode[], dialect: Dialect): boolean {
  if (isSameForm(left, right)) return true;
  const [moment, other] = left.kind === 'moment' ? [left, right] : [right, left];
  if (moment.kind !== 'moment') return false;
  // A month is a prefix of its days, so it can bound them.
  if (other.kind === 'month') return !other.source;
  const isDateText = !moment.source && pair.some(({ Value }) => Value);
  return other.kind === 'yyyymmdd' && !dialect.hasDynamicTypes && !isDateText;
}

function describeSource(
  { table, column, storage }: StoredTime,
  dialect: Dialect,
): { column: string; storage: string; reading?: string } {
  const { fromEpoch, fromDigits, fromMonthDigits } = dialect.time;
  const name = writeIdentifier(column.name, dialect);
  const readings: Partial<Record<TimeColumn['storage'], string>> = {
    epoch: fromEpoch(name, 'second'),
    epoch_ms: fromEpoch(name, 'millisecond'),
    yyyymmdd: fromDigits(name),
    yyyymm: fromMonthDigits(name),
    month: fromMonthDigits(`REPLACE(${name}, '-', '')`),
  };
  return { column: `${table.name}.${column.name}`, storage, reading: readings[storage] };
}

/** Looks at two values of each number that is read as a time and that the semantic model does not describe. */
async function probeUndeclaredColumns(
  readings: readonly TimeReading[],
  resolved: ResolvedSql,
  options: ProbeOptions,
): Promise<Map<Column, TimeColumn['storage']>> {
  const { model, dialect } = options.reader;
  const candidates = readings.flatMap(({ expr, needs }) =>
    traceColumnSources({ expr, origins: [] }, resolved).origins.flatMap(({ use: { table }, column }) => {
      const mayBeNumber = column.type === 'number' || (dialect.hasDynamicTypes && needs.kind === 'epoch');
      const isOpen = !column.masked && !column.revealed && !findDeclaredTimeColumn(table, column, model);
      return mayBeNumber && isOpen ? [[column, table] as const] : [];
    }),
  );
  const found = await Promise.all(
    [...new Map(candidates)].slice(0, maxProbes).map(async ([column, table]) => {
      const values = await probeStoredValues(table, column, '> 0', options);
      return [column, values.length > 0 ? storageOfValues(values) : 'unknown'] as const;
    }),
  );
  return new Map(found);
}
