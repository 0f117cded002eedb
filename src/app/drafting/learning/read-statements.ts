import { ignoreProblem, Problem } from '../../../base/problem.js';
import { resolveSelectBlocks } from '../../../checks/sql-analysis/select-blocks.js';
import type { Datasource } from '../../../datasources/datasource.js';
import type { SchemaWithDialect } from '../../../semantic/expression.js';
import type { SqlGrammar } from '../../../sql/grammar.js';
import { parseSqlQuery } from '../../../sql/parser/parse.js';
import { isToken, tokenizeSql } from '../../../sql/parser/tokens.js';
import type { SelectBlock } from '../../../sql/resolver/resolved-query.js';
import type { DraftWarning } from '../draft-warning.js';

/** One SELECT that the company has written, and where it was found. */
export interface WrittenSelect {
  readonly block: SelectBlock;
  readonly origin: 'report' | 'view' | 'history';
}

/** What reporting tools and the engines' statistics put in place of a value. */
const placeholderPattern = /'(?:[^']|'')*'|[$#]\{[^}]*\}|\{\{[^}]*\}\}|\$\d+|\?|\.\.\.|(?<![:\w]):[a-z_]\w*|@\w+/gi;
const maxStatements = 500;

/** Parses the reports, the views and the query history. Nothing is run, and what cannot be parsed is left out. */
export async function readWrittenSelects(
  reportSql: string,
  datasource: Datasource,
  onWarning: (warning: DraftWarning) => void,
): Promise<WrittenSelect[]> {
  const source = { schema: await datasource.schema(), dialect: datasource.dialect };
  // Most accounts may not read the history, and many servers keep none.
  const history = await datasource
    .queryHistory()
    .catch((error: unknown) => (error instanceof Problem ? [] : Promise.reject(error)));
  const read = (origin: WrittenSelect['origin'], statements: readonly string[]): WrittenSelect[][] =>
    statements.slice(0, maxStatements).map((sql) => parseSelects(sql, source).map((block) => ({ block, origin })));
  const statements = splitStatements(reportSql, source.dialect.grammar);
  const reports = read('report', statements);
  const unread = statements.flatMap((_, at) => (reports[at]?.length ? [] : at + 1));
  if (unread.length > 0)
    onWarning({
      kind: 'unread_statements',
      items: unread,
      text: `These statements of the report SQL could not be read as queries of this database: ${unread.join(', ')}.`,
    });
  const views = source.schema.tables.flatMap(({ definition }) => definition ?? []);
  return [...reports, ...read('view', views), ...read('history', history)].flat();
}

function withoutPlaceholders(sql: string): string {
  return sql.replace(placeholderPattern, (text) => (text.startsWith("'") ? text : 'NULL'));
}

function splitStatements(text: string, grammar: SqlGrammar): string[] {
  const sql = withoutPlaceholders(text);
  const tokens = ignoreProblem(() => tokenizeSql(sql, grammar));
  // One unclosed quote must not cost all the other statements.
  if (!tokens) return sql.split(/;\s*$/m).filter((each) => each.trim());
  const statements: string[] = [];
  let start: number | undefined;
  for (const token of tokens) {
    if (!isToken(token, ';')) start ??= token.from;
    else if (start !== undefined) {
      statements.push(sql.slice(start, token.from));
      start = undefined;
    }
  }
  return start === undefined ? statements : [...statements, sql.slice(start)];
}

function parseSelects(text: string, source: SchemaWithDialect): SelectBlock[] {
  const { grammar } = source.dialect;
  const blocks = ignoreProblem(() => {
    const sql = withoutPlaceholders(text);
    // The query may follow CREATE VIEW … AS or INSERT INTO.
    const tokens = tokenizeSql(sql, grammar);
    const start = isToken(tokens[0], 'create', 'insert')
      ? tokens.find((token) => isToken(token, 'select', 'with'))
      : tokens[0];
    return resolveSelectBlocks(parseSqlQuery(sql.slice(start?.from), grammar), source);
  });
  return (blocks ?? []).filter(({ sources }) => sources.some(({ use }) => use));
}
