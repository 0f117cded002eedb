import { findClosestMatch } from '../../base/closest-match.js';
import { Problem } from '../../base/problem.js';
import { checkAllowList } from '../../guard/allow-list.js';
import type { AccessPolicy } from '../../guard/policy.js';
import { resolveWithPolicy } from '../../guard/resolve-with-policy.js';
import { doubleQuotedStringEdits } from '../../guard/rewrite/quoted-strings.js';
import { cteRenameEdits, tableEdits } from '../../guard/rewrite/table-edits.js';
import { computeTableExposures, type TableExposure } from '../../guard/table-exposure.js';
import { findTimezoneCalls, withTimezoneRewrites } from '../../guard/timezone/function-calls.js';
import type { Dialect } from '../../sql/dialect.js';
import { applyEdits, type SqlEdit, tokensToSql } from '../../sql/edits.js';
import { qualifiedTableName } from '../../sql/names.js';
import { parseSqlExpression, parseSqlQuery } from '../../sql/parser/parse.js';
import { isToken, type SqlToken, tokenizeSql } from '../../sql/parser/tokens.js';
import { getColumnOrigin, type ResolvedSql } from '../../sql/resolver/resolved-query.js';
import type { ValueType } from '../../sql/result.js';
import type { Schema, Table } from '../../sql/schema.js';
import { findExprs } from '../../sql/tree.js';
import { bindAttributeValues } from './bind-values.js';

/** A condition on one table's rows, checked against the schema. */
export interface RowRule {
  /** The attributes it needs: `region`, `user.email`. */
  readonly attributes: readonly string[];
  /** Returns the SQL condition in parentheses. It matches no row if an attribute has no value. */
  bind(valuesOf: (attribute: string) => readonly string[]): string;
}

interface AttributePlaceholder {
  readonly attribute: string;
  /** Token positions, half-open. */
  readonly from: number;
  readonly to: number;
}

export const noRowsSql = '(1 = 0)';

/** Throws a `Problem` that says what is wrong with the rule. */
export function compileRowRule(source: string, table: Table, schema: Schema, dialect: Dialect): RowRule {
  const written = tokenizeSql(source, dialect.grammar);
  const placeholders = findPlaceholders(written);
  const { tokens: plain } = parseSqlExpression(
    applyEdits(
      written,
      placeholders.map((placeholder) => ({ ...placeholder, text: "''" })),
    ),
    dialect.grammar,
  );
  const start = `SELECT 1 FROM ${qualifiedTableName(table, dialect)} WHERE `;
  const parsed = parseSqlQuery(`${start}(${applyEdits(plain, [])})`, dialect.grammar);
  checkAllowList(parsed, dialect.grammar);
  const policy = unrestrictedPolicy(schema, dialect);
  const resolved = resolveWithPolicy(parsed, policy);
  const strings = doubleQuotedStringEdits(resolved, dialect);
  const unknownColumn = [...resolved.references.values()].find(({ fields }) => fields.length === 0)?.path;
  if (unknownColumn) {
    const name = unknownColumn.map((part) => part.name).join('.');
    const known = resolved.uses.flatMap((use) => use.table.columns.map((column) => column.name));
    throw new Problem('column_unknown', { name, suggestion: findClosestMatch(name, known) });
  }

  const offset = parsed.tokens.length - plain.length - 1;
  const exposed = computeTableExposures(resolved, policy);
  const [own, ...others] = exposed as [TableExposure, ...TableExposure[]];
  const calls = findTimezoneCalls(resolved, exposed, schema);
  const fixed = [
    ...strings,
    ...convertTimestampsInPlace(own, resolved),
    ...tableEdits(resolved, others, dialect),
    ...cteRenameEdits(resolved),
  ];
  const condition = { from: offset - 1, to: parsed.tokens.length };
  let removedTokens = 0;
  const attributeTokens = placeholders.map(({ attribute, from, to }) => {
    const at = offset + from - removedTokens;
    removedTokens += to - from - 1;
    return { attribute, at, type: comparedType(at, resolved) };
  });
  const attributes = [...new Set(placeholders.map((placeholder) => placeholder.attribute))];
  return {
    attributes,
    bind(valuesOf) {
      if (attributes.some((attribute) => valuesOf(attribute).length === 0)) return noRowsSql;
      const alternatives = bindAttributeValues(attributeTokens, parsed.tokens, valuesOf, dialect).map((edits) =>
        applyEdits(parsed.tokens, withTimezoneRewrites([...fixed, ...edits], calls, parsed.tokens), condition),
      );
      return alternatives.length === 1 ? alternatives.join('') : `(${alternatives.join(' OR ')})`;
    },
  };
}

/**
 * The rule's own table cannot be wrapped in a subquery, so each reference to its TIMESTAMP columns is converted in
 * place.
 */
function convertTimestampsInPlace({ use, conversions }: TableExposure, { references, tokens }: ResolvedSql): SqlEdit[] {
  return [...references].flatMap(([from, { source, fields, path }]) => {
    const column = source?.use === use ? fields[0]?.origins[0]?.column : undefined;
    const conversion = column && conversions.get(column);
    const to = (path.at(-1)?.token ?? from) + 1;
    return conversion ? { from, to, text: conversion.read(tokensToSql(tokens, from, to)) } : [];
  });
}

/** The type of the column or sum that the literal at this token is compared with. */
function comparedType(at: number, resolved: ResolvedSql): ValueType | undefined {
  const operands = [
    ...findExprs(resolved.query, 'BinaryOp').map(({ left, right }) => [left, right]),
    ...findExprs(resolved.query, 'In').map(({ expr, target }) => [expr, ...(target.List ?? [])]),
    ...findExprs(resolved.query, 'Between').map(({ expr, low, high }) => [expr, low, high]),
  ].find((each) => each.some(({ Value }) => Value?.token === at));
  if (operands?.some(({ BinaryOp }) => /^(Plus|Minus|Multiply|Divide|Modulo)$/.test(String(BinaryOp?.op))))
    return 'number';
  return operands?.map((expr) => getColumnOrigin(expr, resolved)).find(Boolean)?.column.type;
}

function findPlaceholders(tokens: readonly SqlToken[]): AttributePlaceholder[] {
  return tokens.flatMap((token, from) => {
    const name = tokens[from + 1];
    if (token.text !== ':' || name?.kind !== 'word' || name.from !== token.to) return [];
    const field = name.text === 'user' && isToken(tokens[from + 2], '.') ? tokens[from + 3] : undefined;
    return { attribute: field ? `user.${field.text}` : name.text, from, to: from + (field ? 4 : 2) };
  });
}

/** An admin writes the rule, so it reads tables without restrictions. */
function unrestrictedPolicy(schema: Schema, dialect: Dialect): AccessPolicy {
  return {
    schema,
    dialect,
    joins: [],
    forTable: (table) => ({
      table,
      rows: true,
      filter: true,
      columns: table.columns.map((column) => ({ column, sensitive: false, present: true, unmasked: true })),
    }),
    accessDeniedProblem: (_, written) => new Problem('table_unknown', { name: written }),
  };
}
