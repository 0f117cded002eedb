import { ignoreProblem, Problem } from '../base/problem.js';
import { type SqlGrammar, wordSet } from '../sql/grammar.js';
import { tokenizeSql } from '../sql/parser/tokens.js';

/** The words that engines use for what goes wrong with a value. Any other word may be somebody's data. */
const engineWords = wordSet(`
  a aggregate allowed an and are argument arguments array as at be because between bigint binary blob bool boolean
  bounds by byte bytes call can cannot cast casting character characters clause collation collations column columns
  contain conversion convert could data date datetime day decimal destination dimensions displacement division does
  double element encoding end error escape exceeds exist expected expression extract failed field float for format found
  from function greater group hand having illegal in incorrect index infinity input int int128 int16 int32 int64 int8
  integer interval into invalid is json key large length less like list literal logarithm long malformed match maximum
  missing mix month more multiple multiplication must near negative no non not null number numeric object of on one only
  operand operation or order out overflow parameter parse path pattern position positive precision range real recognized
  regular result returned returns root row rows scalar select sequence size smallint source specifier square statement
  string subquery substring subtraction addition support supported syntax t table take text than the time timestamp
  tinyint to too type unit units unknown unsigned unsupported used uuid valid value values varchar when where while
  window with year zero zone yyyy mm dd hh ss
`);

const wordPattern = /[\p{L}\p{N}\p{M}\p{So}_]+/gu;
const maxLength = 300;

/**
 * Redacts an engine's error so that it is safe to show to a person and to the model that repairs the query. An error
 * raised while `planning` contains no row data, but may quote SQL that the guard added. An error raised while `running`
 * may contain a cell value anywhere, even one with quotation marks in it, so only known words are kept.
 */
export function redactedQueryProblem(
  message: string,
  statement: string,
  grammar: SqlGrammar,
  stage: 'planning' | 'running',
): Problem {
  const statementWords = new Set(statement.toLowerCase().match(wordPattern));
  const isSafeWord = (text: string): boolean =>
    statementWords.has(text.toLowerCase()) || engineWords.has(text.toLowerCase());
  const line = message.slice(0, 4 * maxLength).split('\n', 1)[0] ?? '';
  const redacted =
    stage === 'planning' ? redactQuoted(line, isSafeWord) : redactAll(line, statement, grammar, isSafeWord);
  return new Problem('database_error', { text: redacted.slice(0, maxLength) });
}

function redactQuoted(line: string, isSafeWord: (text: string) => boolean): string {
  const quoted = /(?<=near )'.*|"[^"]*"|(?<!\p{L})'[^']*'/gu;
  return line.replace(quoted, (text) => redactWordsExcept(text, isSafeWord));
}

function redactAll(
  line: string,
  statement: string,
  grammar: SqlGrammar,
  isSafeWord: (text: string) => boolean,
): string {
  const plain = (text: string): string =>
    redactWordsExcept(text, (found) => !/^\p{N}/u.test(found) && isSafeWord(found));
  const parts = /^(.*?)(?<!\p{L})(["'])(?:(.*)\2(?!\p{L})(.*)|.*)$/u.exec(line);
  if (!parts) return plain(line);
  const [, before = '', quote = '', value, after = ''] = parts;
  const shown = value !== undefined && isTokenInStatement(value, statement, grammar) ? value : '…';
  return `${plain(before)}${quote}${shown}${quote}${plain(after)}`;
}

/** As a whole literal or name: the cell `13` is not shown because the statement holds `2013`. */
function isTokenInStatement(value: string, statement: string, grammar: SqlGrammar): boolean {
  const tokens = ignoreProblem(() => tokenizeSql(statement, grammar)) ?? [];
  return tokens.some((token) => token.kind !== 'symbol' && token.value === value);
}

function redactWordsExcept(text: string, keep: (text: string) => boolean): string {
  return text.replace(wordPattern, (found) => (keep(found) ? found : '…')).replace(/…(?:[^\p{L}\p{N}…]*…)+/gu, '…');
}
