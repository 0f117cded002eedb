import type { Authorship } from '../access/access.js';
import type { ColumnRef } from '../datasources/schema.js';
import { checkAllowed } from './allow-list.js';
import { keepColumnNames, keepKeyGroups } from './amends.js';
import { applyEdits } from './edits.js';
import { type Exposure, exposures } from './exposure.js';
import { groupFloors } from './group-floors.js';
import type { GuardedSql } from './guarded-sql.js';
import { parseQuery } from './parse.js';
import type { Policy } from './policy.js';
import { quotedStrings } from './quoted-strings.js';
import { resolve } from './resolve.js';
import { cteEdits, isWrapped, tableEdits } from './rewrite.js';
import { withZoneCalls, zoneCalls } from './zone-calls.js';

/** Clears one statement and rewrites it so that it can only read what the policy allows, or throws a `Problem`. */
export function guard(sql: string, policy: Policy, authorship: Authorship): GuardedSql {
  const { dialect, schema } = policy;
  const parsed = parseQuery(sql, dialect.grammar);
  checkAllowed(parsed, dialect.grammar);
  const reading = resolve(parsed, policy);
  const strings = quotedStrings(reading, dialect);
  const exposed = exposures(reading, schema);
  const calls = zoneCalls(reading, exposed, schema);
  const floors = groupFloors(reading, policy, authorship);
  const edits = [
    ...strings,
    ...tableEdits(reading, exposed, dialect),
    ...cteEdits(reading),
    ...keepKeyGroups(
      reading,
      exposed.filter(isWrapped).map(({ use }) => use),
      dialect,
    ),
    ...floors,
  ];
  const names = keepColumnNames(reading, [...edits, ...calls], dialect);
  const guarded: Omit<GuardedSql, symbol> = {
    text: applyEdits(parsed.tokens, withZoneCalls([...edits, ...names], calls, parsed.tokens)),
    source: sql,
    tables: tableNames(exposed),
    limitedTables: tableNames(exposed.filter(({ limits }) => limits.length > 0)),
    masked: columnRefs(exposed, 'masked'),
    revealed: columnRefs(exposed, 'revealed'),
    ...(floors.length > 0 && { minGroupSize: policy.minGroupSize }),
  };
  return guarded as GuardedSql;
}

function tableNames(exposed: readonly Exposure[]): string[] {
  return [...new Set(exposed.map(({ use }) => use.policy.table.name))];
}

function columnRefs(exposed: readonly Exposure[], kind: 'masked' | 'revealed'): ColumnRef[] {
  const refs = exposed.flatMap((exposure) =>
    exposure[kind].map(
      ({ column }) => [column, { table: exposure.use.policy.table.name, column: column.name }] as const,
    ),
  );
  return [...new Map(refs).values()];
}
