import { findClosestMatch } from '../../base/closest-match.js';
import type { ConfigMistake } from '../../base/config-file/diagnostic.js';
import { Problem, type ProblemMessage, problemMessage } from '../../base/problem.js';
import { pluckNames } from '../../semantic/schema-lookup.js';
import type { Dialect } from '../../sql/dialect.js';
import { findColumn, findTable } from '../../sql/names.js';
import type { Column, Schema, Table } from '../../sql/schema.js';
import { findKeyReach, type KeyReach } from '../row-rules/key-reach.js';
import { compileRowRule, type RowRule } from '../row-rules/row-rule.js';
import type { TableLinks } from '../row-rules/table-links.js';
import type { Grant } from './grant.js';

/** A grant with its names looked up in the schema. */
export interface ResolvedGrant {
  readonly tables: ReadonlySet<Table>;
  readonly rules: ReadonlyMap<Table, RowRule>;
  readonly reach: KeyReach;
  /** Given whole, even where the rules reach them. They open no rows of any other table. */
  readonly allRows: ReadonlySet<Table>;
  /** Tables that the grant names but does not give, because its row rules cannot limit them. */
  readonly withheld: readonly Table[];
  readonly modelSql: boolean;
  /** Their paths are relative to the grant. */
  readonly mistakes: readonly ConfigMistake[];
  hides(table: Table, column: Column): boolean;
  reveals(column: Column): boolean;
  /** Whether `reveal` names the column itself, which also opens one that is computed from a hidden column. */
  revealsByName(column: Column): boolean;
}

type ReportMistake = (cause: ProblemMessage) => void;

/** A grant with a mistake in `rows` or `hide` gives no access, because it is unknown what it was meant to restrict. */
export function resolveGrant(grant: Grant, schema: Schema, links: TableLinks, dialect: Dialect): ResolvedGrant {
  const mistakes: ConfigMistake[] = [];
  const reporterAt =
    (...path: PropertyKey[]): ReportMistake =>
    (cause) =>
      mistakes.push({ path, ...cause });

  const rules = new Map<Table, RowRule>();
  for (const [name, source] of Object.entries(grant.rows ?? {})) {
    const report = reporterAt('rows', name);
    const table = resolveTableName(name, schema, report);
    if (table && rules.has(table)) report(problemMessage('row_rule_repeated', { table: table.name }));
    try {
      if (table) rules.set(table, compileRowRule(source, table, schema, dialect));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      report(problemMessage(error.detail));
    }
  }
  const hidden = (grant.hide ?? []).flatMap(
    (name, index) => resolveColumnName(name, schema, reporterAt('hide', index)) ?? [],
  );
  const isInvalid = mistakes.length > 0;

  const allRows = new Set(
    (grant.allRows ?? []).flatMap((name, index) => {
      const report = reporterAt('allRows', index);
      const table = resolveTableName(name, schema, report);
      if (!table || !rules.has(table)) return table ?? [];
      report(problemMessage('all_rows_with_rule', { table: table.name }));
      return [];
    }),
  );
  const reach = findKeyReach([...rules.keys()], links);
  const isGiven = (table: Table): boolean =>
    rules.size === 0 || reach.down.has(table) || reach.up.has(table) || allRows.has(table);
  const namesAll = [grant.tables].flat().includes('*');
  const wildcardTables = (): readonly Table[] => {
    if (rules.size === 0 && hidden.length === 0) return schema.tables;
    const candidates = rules.size > 0 ? schema.tables : [...links.withParents(hidden.map(({ table }) => table))];
    return candidates.filter((table) => table.kind === 'table' || rules.has(table));
  };
  const tables = [grant.tables]
    .flat()
    .flatMap((name, index) =>
      name === '*' ? wildcardTables() : (resolveTableName(name, schema, reporterAt('tables', index)) ?? []),
    );

  const reveal = [grant.reveal ?? []].flat();
  const revealsAll = reveal.includes('*');
  const revealed = new Set(
    reveal.map((name, index) => name !== '*' && resolveColumnName(name, schema, reporterAt('reveal', index))?.column),
  );
  const hiddenColumns = new Set(hidden.map(({ column }) => column));
  const hiddenNames = new Set(hidden.map(({ column }) => column.name.toLowerCase()));
  return {
    tables: new Set(isInvalid ? [] : [...tables.filter(isGiven), ...allRows]),
    rules,
    reach,
    allRows,
    withheld: isInvalid ? [] : [...new Set(namesAll ? schema.tables : tables)].filter((table) => !isGiven(table)),
    modelSql: grant.modelSql ?? true,
    mistakes,
    hides: ({ kind }, column) =>
      kind === 'view' ? hiddenNames.has(column.name.toLowerCase()) : hiddenColumns.has(column),
    reveals: (column) => revealsAll || revealed.has(column),
    revealsByName: (column) => revealed.has(column),
  };
}

function resolveTableName(name: string, schema: Schema, report: ReportMistake): Table | undefined {
  const table = findTable(schema, name);
  if (!table)
    report(problemMessage('table_unknown', { name, suggestion: findClosestMatch(name, pluckNames(schema.tables)) }));
  return table;
}

function resolveColumnName(
  name: string,
  schema: Schema,
  report: ReportMistake,
): { table: Table; column: Column } | undefined {
  // Either name may itself hold a dot.
  const dots = [...name.matchAll(/\./g)].map(({ index }) => index);
  const dot = dots.findLast((index) => findTable(schema, name.slice(0, index))) ?? dots.at(-1);
  if (dot === undefined) {
    report(problemMessage('column_unqualified', { name }));
    return undefined;
  }
  const table = resolveTableName(name.slice(0, dot), schema, report);
  const written = name.slice(dot + 1);
  const column = table && findColumn(table, written);
  if (table && !column) {
    report(
      problemMessage('grant_column_unknown', {
        name: written,
        table: table.name,
        suggestion: findClosestMatch(written, pluckNames(table.columns)),
      }),
    );
  }
  return table && column && { table, column };
}
