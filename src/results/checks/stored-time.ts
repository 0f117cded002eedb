import type { Expr } from '../../guard/tree.js';
import type { SemanticModel, TimeColumn } from '../../semantic/model.js';
import { findOwn } from './expressions.js';
import { originOf, type Scope, useOf } from './scopes.js';
import { declaredTime, literalOf } from './time-tests.js';

/** The ways of storing a time that a model cannot tell from the column's type. */
export const storageWords: Partial<Record<TimeColumn['storage'], string>> = {
  yyyymmdd: 'days written as 20240131',
  epoch: 'Unix time in seconds',
  epoch_ms: 'Unix time in milliseconds',
};

/** Says so if a column of years or other numbers is compared with a date, which SQLite and MySQL do without a word. */
export function dateAgainstNumberIn(scope: Scope, model: SemanticModel): string | undefined {
  const pairs = [
    ...findOwn<NonNullable<Expr['BinaryOp']>>(scope.select, 'BinaryOp')
      .filter(({ op }) => /^(Eq|[GL]t(Eq)?)$/.test(String(op)))
      .flatMap(({ left, right }) => [[left, right] as const, [right, left] as const]),
    ...findOwn<NonNullable<Expr['Between']>>(scope.select, 'Between').map(({ expr, low }) => [expr, low] as const),
  ];
  for (const [subject, bound] of pairs) {
    const origin = originOf(useOf(subject, scope));
    if (!origin || !/^\d{4}-\d\d-\d\d/.test(literalOf(bound) ?? '')) continue;
    const { table, column } = origin;
    const storage = declaredTime(table, column, model)?.storage;
    const isYear = /(^|_)year$|年份$/i.test(column.name) && (column.type === 'text' || column.type === 'number');
    const held = storage ? storageWords[storage] : isYear ? 'years' : column.type === 'number' && 'numbers';
    if (held)
      return `${table.name}.${column.name} holds ${held}, so it cannot be compared with a date. Give the bound in that form.`;
  }
  return undefined;
}
