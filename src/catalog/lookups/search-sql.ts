import type { Access } from '../../access/access.js';
import { asSingleColumn, parseModelExpression } from '../../semantic/expression.js';
import { columnByRef, requireTable } from '../../semantic/schema-lookup.js';
import type { Dialect } from '../../sql/dialect.js';
import { qualifiedTableName } from '../../sql/names.js';
import type { Column } from '../../sql/schema.js';
import { characterVariants, spellingKey } from '../../text/spellings.js';
import { dimensionSql, isPlainTextColumn } from '../samples/sample-probes.js';
import type { ValueField } from '../value-lookup.js';

export interface SearchedField {
  /** Its value as text that is compared exactly, whatever the column's collation. */
  readonly text: string;
  readonly from: string;
  readonly reads: readonly Column[];
  /** It is an expression, whose type only the engine knows. */
  readonly computed: boolean;
}

export const maxSearchRows = 500;

/** Undefined for a column that holds no text. */
export function resolveSearchedField(field: ValueField, access: Access): SearchedField | undefined {
  const { schema, dialect } = access;
  const isDimension = 'sql' in field;
  if (isDimension && field.relative) return undefined;
  const column = isDimension ? asSingleColumn(parseModelExpression(field.sql, field.table, access)) : field;
  if (column && !isPlainTextColumn(columnByRef(schema, column))) return undefined;
  const { value, from } = isDimension
    ? dimensionSql(field, access)
    : { value: dialect.quoteName(field.column), from: qualifiedTableName(requireTable(schema, field.table), dialect) };
  const reads = (isDimension ? field.reads : [field]).map((ref) => columnByRef(schema, ref));
  return { text: dialect.text.exact(value), from, reads, computed: !column };
}

export function allValuesSql(field: SearchedField, dialect: Dialect): string {
  return `${selectDistinct(field)} ${dialect.limitClause(maxSearchRows + 1)}`;
}

export function spellingsSql(field: SearchedField, values: readonly string[], dialect: Dialect): string {
  const tests = [...new Set(values.map(spellingKey))]
    .sort()
    .map((value) => dialect.text.matches(field.text, { characters: characterVariants(value), whole: true }));
  return `${selectDistinct(field)} WHERE ${tests.join(' OR ')} ${dialect.limitClause(maxSearchRows + 1)}`;
}

/** The row limit drops the values that have the least in common with the phrases. */
export function containingSql(field: SearchedField, phrases: readonly string[], dialect: Dialect): string {
  const keys = [...new Set(phrases.map(spellingKey))].sort((a, b) => b.length - a.length);
  const contains = (text: string, phrase: string): string =>
    dialect.text.matches(text, { characters: characterVariants(phrase), whole: false });
  const shortest = keys.filter((key) => !keys.some((other) => other !== key && key.includes(other)));
  const found = `${selectDistinct(field)} WHERE ${shortest.map((key) => contains(field.text, key)).join(' OR ')}`;
  const ranks = keys.map((key, at) => `WHEN ${contains('v', key)} THEN ${at}`);
  return `SELECT v FROM (${found}) s ORDER BY CASE ${ranks.join(' ')} END, n, v ${dialect.limitClause(maxSearchRows + 1)}`;
}

/** The length keeps "a" and "a " apart on MySQL, where even a binary collation ignores trailing spaces. */
function selectDistinct({ text, from }: SearchedField): string {
  return `SELECT DISTINCT ${text} AS v, LENGTH(${text}) AS n FROM ${from}`;
}
