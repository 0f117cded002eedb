import { findClosestMatch } from '../base/closest-match.js';
import { Problem } from '../base/problem.js';
import { wordSet } from '../sql/grammar.js';
import { findTableByPath, foldIdentifier } from '../sql/names.js';
import type { ParsedSql } from '../sql/parser/parse.js';
import { findSourcesByName, visibleFields } from '../sql/resolver/resolve-column.js';
import { resolveSqlNames } from '../sql/resolver/resolve-names.js';
import type {
  ResolvedReference,
  ResolvedSqlWithResult,
  SelectBlock,
  TableUse,
  VisibleTable,
} from '../sql/resolver/resolved-query.js';
import type { IdentifierNode } from '../sql/tree.js';
import type { AccessPolicy, TablePolicy } from './policy.js';

/** Functions of the session that are written with no parentheses, and so look like columns. */
const sessionFunctions = wordSet(
  'current_user current_role current_schema current_catalog current_path session_user system_user',
);

/** Resolves names as one person sees them. Throws a `Problem` for an unknown table, and for any forbidden name. */
export function resolveWithPolicy(parsed: ParsedSql, policy: AccessPolicy): ResolvedSqlWithResult {
  return resolveSqlNames(parsed, {
    grammar: policy.dialect.grammar,
    findTable: (path) => toVisibleTable(requireTablePolicy(path, policy)),
    onReference: checkReference,
  });
}

/** The policy under which `resolveWithPolicy` accepted the table. */
export function tablePolicyOf({ table }: TableUse, policy: AccessPolicy): TablePolicy {
  const found = policy.forTable(table);
  if (!found) throw new Error('A table was resolved under another policy.');
  return found;
}

function toVisibleTable({ table, columns }: TablePolicy): VisibleTable {
  const isUnmasked = (name: string): boolean =>
    columns.some(({ column, unmasked }) => column.name === name && unmasked === true);
  return {
    table,
    hiddenColumns: new Set(columns.filter(({ present }) => present === false).map(({ column }) => column)),
    rowKey: table.primaryKey.every(isUnmasked) ? table.primaryKey : [],
  };
}

function requireTablePolicy(path: readonly IdentifierNode[], policy: AccessPolicy): TablePolicy {
  const { schema, dialect } = policy;
  const written = path.map((part) => part.name).join('.');
  const table = findTableByPath(schema, path, dialect.grammar);
  const found = table && policy.forTable(table);
  if (found) return found;
  if (table) throw policy.accessDeniedProblem(table, written);
  const visible = schema.tables.filter((each) => policy.forTable(each));
  const elsewhere = visible.find((each) => each.path[1].toLowerCase() === path.at(-1)?.name.toLowerCase());
  const suggestion = findClosestMatch(
    elsewhere?.name ?? written,
    visible.map((each) => each.name),
  );
  throw new Problem('table_unknown', { name: written, suggestion });
}

function checkReference({ path, fields, wholeRow, hidden }: ResolvedReference, block: SelectBlock): void {
  const { grammar } = block.statement;
  const names = path.map((part) => foldIdentifier(part, grammar));
  if (grammar.dotCallsFunction && path.length > 1) checkNotFunctionCall(path, names, block);
  const isColumn = fields.length > 0 && !wholeRow;
  const written = path.map((part) => part.name).join('.');
  const word = written.toLowerCase();
  if (sessionFunctions.has(word) ? !isColumn || !path[0]?.quoted : word === 'user' && !isColumn) {
    throw new Problem('bare_function_not_allowed', { name: written });
  }
  if (hidden) throw new Problem('column_forbidden', { column: written });
}

/** PostgreSQL runs `g.pg_sleep` as `pg_sleep(g)`, so a qualified name has to be a column that is known. */
function checkNotFunctionCall(path: readonly IdentifierNode[], names: readonly string[], block: SelectBlock): void {
  const [nearest, ...further] = findSourcesByName(names.at(-2), block);
  const written = path.map((part) => part.name).join('.');
  if (!nearest) throw new Problem('qualifier_not_in_from', { name: written });
  const lacking = [nearest, ...further.filter((source) => source.isFunction)].find(
    ({ fields }) => !fields.some((field) => field.name === names.at(-1)),
  );
  if (!lacking) return;
  const known = visibleFields(lacking).flatMap((field) => field.name ?? []);
  throw new Problem('column_unknown', { name: written, suggestion: findClosestMatch(names.at(-1) ?? '', known) });
}
