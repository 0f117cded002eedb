import { groupBy } from '../../base/group-by.js';
import { memoize } from '../../base/memoize.js';
import { ignoreProblem } from '../../base/problem.js';
import type { SqlGrammar } from '../../sql/grammar.js';
import { findTableByPath } from '../../sql/names.js';
import { parseSqlQuery } from '../../sql/parser/parse.js';
import { isToken, type SqlToken, tokenizeSql } from '../../sql/parser/tokens.js';
import { traceColumnSources } from '../../sql/resolver/column-sources.js';
import { resolveSqlNames } from '../../sql/resolver/resolve-names.js';
import type { Column, Schema, Table } from '../../sql/schema.js';

export interface TableColumn {
  readonly table: Table;
  readonly column: Column;
}

/** What a generated column or a view's column is directly computed from. */
export interface ColumnLineage {
  /** In doubt, this has too many columns rather than too few. Undefined if nothing is known. */
  readonly sources?: readonly TableColumn[];
  /** Every value is one of the sources' values. */
  readonly unchanged?: boolean;
}

/** Ways to read columns without naming them. The resolver follows only `*`. */
const star = /(?:\bselect|\bdistinct|\ball|[.,])\s*\*|(?:\bas|\()\s*from\b/i;
const untraceable = /\bcolumns\s*\(|\b(?:un)?pivot\b|\(\s*\*\s*columns/i;

/** Has no entry for a column that is stored as it was written. */
export function lineageOf(table: Table, schema: Schema, grammar: SqlGrammar): ReadonlyMap<Column, ColumnLineage> {
  return table.kind === 'view' || table.generated ? lineages(schema)(grammar)(table) : noLineage;
}

const noLineage = new Map<Column, ColumnLineage>();

const lineages = memoize((schema: Schema) =>
  memoize((grammar: SqlGrammar) =>
    memoize((table: Table) => {
      const found = table.kind === 'view' ? traceView(table, schema, grammar) : traceGenerated(table, grammar);
      return new Map(table.columns.flatMap((column, at) => (found[at] ? [[column, found[at]] as const] : [])));
    }),
  ),
);

const tablesByName = memoize(({ tables }: Schema) => groupBy(tables, ({ path }) => path[1].toLowerCase()));
const columnsByName = memoize(({ tables }: Schema) =>
  groupBy(tables.filter(({ kind }) => kind === 'table').flatMap(columnsOf), ({ column }) => column.name.toLowerCase()),
);

function columnsOf(table: Table): TableColumn[] {
  return table.columns.map((column) => ({ table, column }));
}

function traceGenerated(table: Table, grammar: SqlGrammar): (ColumnLineage | undefined)[] {
  return table.columns.map((own) => {
    const sql = table.generated?.find(({ column }) => column === own.name)?.sql;
    if (sql === undefined) return undefined;
    const tokens = ignoreProblem(() => tokenizeSql(sql, grammar));
    const clause = tokens && isToken(tokens[0], 'create') ? columnClause(tokens, own.name) : tokens;
    const names =
      clause && new Set(clause.flatMap(({ kind, value }) => (kind === 'string' ? [] : value.toLowerCase())));
    const reads = (name: string): boolean => (names ? names.has(name) : sql.toLowerCase().includes(name));
    return { sources: columnsOf(table).filter(({ column }) => column !== own && reads(column.name.toLowerCase())) };
  });
}

/** The tokens of a CREATE TABLE that define one column. */
function columnClause(tokens: readonly SqlToken[], name: string): SqlToken[] | undefined {
  const clauses: SqlToken[][] = [];
  let depth = 0;
  for (const token of tokens) {
    depth += Number(isToken(token, '(')) - Number(isToken(token, ')'));
    if (depth === 1 && isToken(token, '(', ',')) clauses.push([]);
    else clauses.at(-1)?.push(token);
  }
  return clauses.find(([first]) => first?.value === name);
}

function traceView(view: Table, schema: Schema, grammar: SqlGrammar): ColumnLineage[] {
  const { definition, columns } = view;
  if (!definition) return columns.map(({ name }) => ({ sources: columnsByName(schema).get(name.toLowerCase()) }));

  let readsUnknownTable = false;
  const resolved = ignoreProblem(() =>
    resolveSqlNames(parseSqlQuery(queryOf(definition, grammar), grammar), {
      grammar,
      findTable(path) {
        const table = findTableByPath(schema, path.slice(-2), grammar);
        // Engines differ on whether a bare name is looked up in the view's own schema first.
        const nearby = tablesByName(schema).get(path[0]?.name.toLowerCase() ?? '') ?? [];
        const isAmbiguous = path.length === 1 && nearby.some((each) => each !== table && each.path[0] === view.path[0]);
        if (table && !isAmbiguous) return { table, rowKey: [] };
        readsUnknownTable = true;
        return undefined;
      },
    }),
  );
  let mentioned: ColumnLineage | undefined;
  const everyMentioned = (): ColumnLineage => {
    mentioned ??= { sources: mentionedColumns(view, definition, schema, readsUnknownTable) };
    return mentioned;
  };
  if (!resolved || untraceable.test(definition) || (readsUnknownTable && star.test(definition)))
    return columns.map(everyMentioned);

  const { fields } = resolved.result;
  const names = new Set(columns.map(({ name }) => name.toLowerCase()));
  // `*` gives a column of USING once for each side, and the engine gives it once.
  const matchByName = fields.length > columns.length && fields.every(({ name }) => names.has(name ?? ''));
  const linesUp =
    fields.length === columns.length && !(star.test(definition) && /\b(using|natural)\b/i.test(definition));
  return columns.map((column, at) => {
    const own = fields.filter(({ name }, index) =>
      matchByName ? name === column.name.toLowerCase() : linesUp && index === at,
    );
    const traces = own.map((field) => traceColumnSources(field, resolved));
    if (traces.length === 0 || traces.some(({ complete }) => !complete)) return everyMentioned();
    return {
      sources: traces.flatMap(({ origins }) => origins.map(({ use, column }) => ({ table: use.table, column }))),
      unchanged: traces.every(({ unchanged }) => unchanged),
    };
  });
}

function queryOf(definition: string, grammar: SqlGrammar): string {
  const tokens = tokenizeSql(definition, grammar);
  return isToken(tokens[0], 'create') ? definition.slice(tokens.find((token) => isToken(token, 'as'))?.to) : definition;
}

/** Reads the text without the parser, which may have refused it. */
function mentionedColumns(view: Table, definition: string, schema: Schema, readsUnknownTable: boolean): TableColumn[] {
  const text = definition.toLowerCase();
  const quoted = [/"([^"]+)"/g, /`([^`]+)`/g, /\[([^\]]+)\]/g].flatMap((each) =>
    [...text.matchAll(each)].map(([, name = '']) => name),
  );
  const words = new Set([...(text.match(/[\p{L}\p{N}_$]+/gu) ?? []), ...quoted]);
  const readsAll = star.test(text) || untraceable.test(text);
  const ofNamedTables = [...words]
    .flatMap((word) => tablesByName(schema).get(word) ?? [])
    .flatMap((table) => (table === view ? [] : columnsOf(table)))
    .filter(({ column }) => readsAll || words.has(column.name.toLowerCase()));
  // An unknown table may be a partition of a known one.
  return [
    ...ofNamedTables,
    ...(readsUnknownTable ? [...words].flatMap((word) => columnsByName(schema).get(word) ?? []) : []),
  ];
}
