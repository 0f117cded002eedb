import type { Mistake } from '../config/diagnostic.js';
import type { Dialect } from '../datasources/dialect.js';
import type { Column, Schema, Table } from '../datasources/schema.js';
import { findColumn, findTable } from '../guard/names.js';
import { didYouMean } from '../nearest.js';
import { Problem } from '../problem.js';
import type { Grant } from './grant.js';
import type { Links } from './links.js';
import { compileRule, type RowRule } from './row-rule.js';

/** A grant with its names looked up in the schema. */
export interface ResolvedGrant {
  readonly tables: ReadonlySet<Table>;
  readonly rules: ReadonlyMap<Table, RowRule>;
  /** For each table whose rows are limited, the tables whose rules limit it. */
  readonly limitedBy: ReadonlyMap<Table, readonly Table[]>;
  readonly modelSql: boolean;
  /** Paths start inside the grant. */
  readonly mistakes: readonly Mistake[];
  hides(table: Table, column: Column): boolean;
  reveals(column: Column): boolean;
}

type Report = (message: string) => void;

/** A grant with a mistake in `rows` or `hide` gives nothing, since nobody knows what it was meant to keep back. */
export function resolveGrant(grant: Grant, schema: Schema, links: Links, dialect: Dialect): ResolvedGrant {
  const mistakes: Mistake[] = [];
  const at =
    (...path: PropertyKey[]): Report =>
    (message) =>
      mistakes.push({ path, message });

  const rules = new Map<Table, RowRule>();
  for (const [name, source] of Object.entries(grant.rows ?? {})) {
    const report = at('rows', name);
    const table = tableNamed(name, schema, report);
    if (table && rules.has(table)) report(`"${table.name}" has two row rules; join them with AND.`);
    try {
      if (table) rules.set(table, compileRule(source, table, schema, dialect));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      report(error.message);
    }
  }
  const hidden = (grant.hide ?? []).flatMap((name, index) => columnNamed(name, schema, at('hide', index)) ?? []);
  const isVoid = mistakes.length > 0;

  const limitedBy = new Map<Table, Table[]>();
  for (const ruled of [...rules.keys()].sort((a, b) => (a.name < b.name ? -1 : 1))) {
    for (const table of links.withChildren([ruled])) limitedBy.set(table, [...(limitedBy.get(table) ?? []), ruled]);
  }
  const everything = (): readonly Table[] => {
    if (rules.size === 0 && hidden.length === 0) return schema.tables;
    const reached = links.withParents([...limitedBy.keys(), ...hidden.map(({ table }) => table)]);
    return [...reached].filter((table) => table.kind === 'table' || rules.has(table));
  };
  const tables = [grant.tables]
    .flat()
    .flatMap((name, index) => (name === '*' ? everything() : (tableNamed(name, schema, at('tables', index)) ?? [])));

  const reveal = [grant.reveal ?? []].flat();
  const revealsAll = reveal.includes('*');
  const revealed = new Set(
    reveal.map((name, index) => name !== '*' && columnNamed(name, schema, at('reveal', index))?.column),
  );
  const hiddenColumns = new Set(hidden.map(({ column }) => column));
  const hiddenNames = new Set(hidden.map(({ column }) => column.name.toLowerCase()));
  return {
    tables: new Set(isVoid ? [] : tables),
    rules,
    limitedBy,
    modelSql: grant.modelSql ?? true,
    mistakes,
    hides: ({ kind }, column) =>
      kind === 'view' ? hiddenNames.has(column.name.toLowerCase()) : hiddenColumns.has(column),
    reveals: (column) => revealsAll || revealed.has(column),
  };
}

function tableNamed(name: string, schema: Schema, report: Report): Table | undefined {
  const table = findTable(schema, name);
  if (!table)
    report(
      `Unknown table "${name}".${didYouMean(
        name,
        schema.tables.map((each) => each.name),
      )}`,
    );
  return table;
}

function columnNamed(name: string, schema: Schema, report: Report): { table: Table; column: Column } | undefined {
  // Either name may itself hold a dot.
  const dots = [...name.matchAll(/\./g)].map(({ index }) => index);
  const dot = dots.findLast((index) => findTable(schema, name.slice(0, index))) ?? dots.at(-1);
  if (dot === undefined) {
    report(`Write "${name}" as table.column.`);
    return undefined;
  }
  const table = tableNamed(name.slice(0, dot), schema, report);
  const written = name.slice(dot + 1);
  const column = table && findColumn(table, written);
  if (table && !column) {
    report(
      `Unknown column "${written}" in "${table.name}".${didYouMean(
        written,
        table.columns.map((each) => each.name),
      )}`,
    );
  }
  return table && column && { table, column };
}
