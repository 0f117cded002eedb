import type { ColumnRef } from '../datasources/schema.js';
import { checkAllowed } from './allow-list.js';
import { applyEdits } from './edits.js';
import { type Exposure, exposures } from './exposure.js';
import type { GuardedSql } from './guarded-sql.js';
import { parseQuery } from './parse.js';
import type { ColumnPolicy, Policy } from './policy.js';
import { quotedStrings } from './quoted-strings.js';
import { resolve } from './resolve.js';
import { cteEdits, tableEdits } from './rewrite.js';

/** Clears one statement and rewrites it so that it can only read what the policy allows, or throws a `Problem`. */
export function guard(sql: string, policy: Policy, _defined: boolean): GuardedSql {
  const { dialect } = policy;
  const parsed = parseQuery(sql, dialect.grammar);
  checkAllowed(parsed, dialect.grammar);
  const reading = resolve(parsed, policy);
  const strings = quotedStrings(reading, dialect);
  const exposed = exposures(reading);
  const edits = [...strings, ...tableEdits(reading, exposed, dialect), ...cteEdits(reading)];
  const guarded: Omit<GuardedSql, symbol> = {
    text: applyEdits(parsed.tokens, edits),
    source: sql,
    tables: tableNames(exposed),
    limitedTables: tableNames(exposed.filter(({ limits }) => limits.length > 0)),
    masked: columnsRead(exposed, ({ clear }) => clear !== true),
    revealed: columnsRead(exposed, ({ clear, sensitive }) => sensitive && clear !== false),
  };
  return guarded as GuardedSql;
}

function tableNames(exposed: readonly Exposure[]): string[] {
  return [...new Set(exposed.map(({ use }) => use.policy.table.name))];
}

function columnsRead(exposed: readonly Exposure[], wanted: (column: ColumnPolicy) => boolean): ColumnRef[] {
  const refs = exposed.flatMap(({ use, columns }) => {
    const read = new Set(
      [...use.touches].flatMap(([{ column }, how]) => (how.has('shown') || how.has('computed') ? column : [])),
    );
    return columns
      .filter((each) => wanted(each) && read.has(each.column))
      .map(({ column }) => ({ table: use.policy.table.name, column: column.name }));
  });
  return [...new Map(refs.map((ref) => [JSON.stringify(ref), ref])).values()];
}
