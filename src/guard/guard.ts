import { applyEdits } from '../sql/edits.js';
import { parseSqlQuery } from '../sql/parser/parse.js';
import type { ColumnRef } from '../sql/schema.js';
import { checkAllowList } from './allow-list.js';
import type { GuardedSql, SqlOrigin } from './guarded-sql.js';
import { dropImpliedRowConditions } from './key-joins/implied-conditions.js';
import { minGroupSizeEdits } from './min-group-size.js';
import { checkEngineFeatures } from './missing-features.js';
import { boundPartitions } from './partition-bounds.js';
import type { AccessPolicy } from './policy.js';
import { resolveWithPolicy } from './resolve-with-policy.js';
import { preserveColumnNames, preservePrimaryKeyGrouping } from './rewrite/preserve-behavior.js';
import { doubleQuotedStringEdits } from './rewrite/quoted-strings.js';
import { cteRenameEdits, needsSubquery, tableEdits } from './rewrite/table-edits.js';
import { computeTableExposures, type TableExposure } from './table-exposure.js';
import { checkTimeArithmetic } from './time-arithmetic.js';
import { checkOffsetViews } from './timezone/check-offset-views.js';
import { findTimezoneCalls, withTimezoneRewrites } from './timezone/function-calls.js';

/** Validates one statement and rewrites it so that it can read only what the policy allows, or throws a `Problem`. */
export function guard(sql: string, policy: AccessPolicy, sqlOrigin: SqlOrigin): GuardedSql {
  const { dialect, schema } = policy;
  const parsed = parseSqlQuery(sql, dialect.grammar);
  checkAllowList(parsed, dialect.grammar);
  const resolved = resolveWithPolicy(parsed, policy);
  checkTimeArithmetic(resolved, dialect);
  const stringEdits = doubleQuotedStringEdits(resolved, dialect);
  const exposed = computeTableExposures(resolved, policy);
  checkEngineFeatures(parsed.query, dialect);
  checkOffsetViews(resolved, schema);
  const calls = findTimezoneCalls(resolved, exposed, schema);
  const groupSizeEdits = minGroupSizeEdits(resolved, policy, sqlOrigin);
  const { exposures: rewritten, unbounded } = boundPartitions(
    dropImpliedRowConditions(exposed, resolved),
    resolved,
    dialect,
  );
  const edits = [
    ...stringEdits,
    ...tableEdits(resolved, rewritten, dialect),
    ...cteRenameEdits(resolved),
    ...preservePrimaryKeyGrouping(
      resolved,
      rewritten.filter(needsSubquery).map(({ use }) => use),
      dialect,
    ),
    ...groupSizeEdits,
  ];
  const aliasEdits = preserveColumnNames(resolved, [...edits, ...calls], dialect);
  const guarded: Omit<GuardedSql, symbol> = {
    text: applyEdits(
      parsed.tokens,
      withTimezoneRewrites([...edits, ...aliasEdits, ...(dialect.corrections?.(resolved) ?? [])], calls, parsed.tokens),
    ),
    source: sql,
    tables: tableNames(exposed),
    limitedTables: tableNames(exposed.filter(({ rowConditions }) => rowConditions.length > 0)),
    columns: columnRefs(exposed, 'columns'),
    masked: columnRefs(exposed, 'masked'),
    revealed: columnRefs(exposed, 'revealed'),
    ...(groupSizeEdits.length > 0 && { minGroupSize: policy.minGroupSize }),
    ...(unbounded && { unbounded }),
  };
  return guarded as GuardedSql;
}

function tableNames(exposed: readonly TableExposure[]): string[] {
  return [...new Set(exposed.map(({ use }) => use.table.name))];
}

function columnRefs(exposed: readonly TableExposure[], kind: 'columns' | 'masked' | 'revealed'): ColumnRef[] {
  const refs = exposed.flatMap((exposure) =>
    exposure[kind].map(({ column }) => [column, { table: exposure.use.table.name, column: column.name }] as const),
  );
  return [...new Map(refs).values()];
}
