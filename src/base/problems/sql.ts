import { forPeople, suggest } from './definition.js';

/** SQL that cannot be parsed or resolved. */
export const sqlProblems = {
  sql_empty: forPeople('sql_invalid', () => 'The SQL is empty.'),
  sql_not_read_only: forPeople('sql_not_allowed', () => 'Only one read-only SELECT query is allowed.'),
  sql_unexpected_token: forPeople('sql_invalid', ({ token }: { token: string }) => `Unexpected "${token}".`),
  sql_not_one_expression: forPeople('sql_invalid', () => 'Expected one SQL expression.'),
  sql_too_long: forPeople(
    'sql_too_large',
    ({ characters, tokens }: { characters: number; tokens: number }) =>
      `The SQL is over ${characters} characters or ${tokens} tokens long.`,
  ),
  sql_nested_too_deeply: forPeople('sql_too_large', () => 'The SQL nests too deeply.'),
  sql_syntax_error: forPeople(
    'sql_invalid',
    ({ near, expected }: { near: string; expected?: string }) =>
      `Syntax error near "${near}"${expected ? `: expected ${expected}` : ''}.`,
  ),
  sql_syntax_error_at_end: forPeople(
    'sql_invalid',
    ({ expected }: { expected?: string }) => `Syntax error at the end${expected ? `: expected ${expected}` : ''}.`,
  ),
  sql_form_not_checkable: forPeople(
    'sql_not_allowed',
    () => 'The SQL uses a form that cannot be checked; write it more plainly.',
  ),
  sql_has_variables: forPeople('sql_not_allowed', () => 'Variables and parameters are not allowed.'),
  sql_too_complex: forPeople(
    'sql_too_large',
    () => 'The SQL nests or chains too deeply; simplify it, with IN for long OR lists.',
  ),
  sql_has_nul: forPeople('sql_invalid', () => 'The SQL holds a NUL character.'),
  sql_adjacent_strings: forPeople('sql_invalid', () => 'Join strings with || instead of writing them side by side.'),
  sql_number_touches_name: forPeople(
    'sql_invalid',
    ({ digits }: { digits: string }) =>
      `Put a space after the number ${digits}, or quote the name that starts with it.`,
  ),
  sql_unclosed_quote: forPeople('sql_invalid', ({ near }: { near: string }) => `Unclosed quote at: ${near}`),
  sql_unexpected_character: forPeople(
    'sql_invalid',
    ({ near }: { near: string }) => `Unexpected character at: ${near}`,
  ),
  sql_unclosed_comment: forPeople('sql_invalid', () => 'A /* comment is never closed.'),
  sql_executable_comment: forPeople('sql_not_allowed', () => 'Executable comments are not allowed.'),
  sql_nested_comment: forPeople('sql_not_allowed', () => 'Nested comments are not allowed.'),
  table_unknown: forPeople(
    'unknown_table',
    ({ name, suggestion }: { name: string; suggestion?: string }) => `Unknown table "${name}".${suggest(suggestion)}`,
  ),
  bare_function_not_allowed: forPeople(
    'sql_not_allowed',
    ({ name }: { name: string }) => `"${name}" is not a column here, and the function is not allowed.`,
  ),
  sql_too_many_columns: forPeople(
    'sql_too_large',
    ({ max }: { max: number }) => `The SQL selects over ${max} columns.`,
  ),
  qualifier_not_in_from: forPeople(
    'sql_invalid',
    ({ name }: { name: string }) => `"${name}" names a table or alias that is not in FROM.`,
  ),
  column_unknown: forPeople(
    'sql_invalid',
    ({ name, suggestion }: { name: string; suggestion?: string }) => `Unknown column "${name}".${suggest(suggestion)}`,
  ),
  subquery_not_checkable: forPeople(
    'sql_not_allowed',
    () => 'A subquery stands where it cannot be checked; move it into FROM or WHERE.',
  ),
  cte_defined_twice: forPeople('sql_invalid', ({ name }: { name: string }) => `WITH defines "${name}" twice.`),
  cte_reads_itself: forPeople(
    'sql_invalid',
    ({ name }: { name: string }) => `"${name}" reads itself; give the CTE another name.`,
  ),
  star_qualifier_invalid: forPeople('sql_not_allowed', () => 'Only a table or an alias can come before ".*".'),
  star_misplaced: forPeople('sql_not_allowed', () => 'A * can only be selected or counted.'),
  sql_dashes_unclear: forPeople(
    'sql_not_allowed',
    () => 'Put a space after "--" for a comment, or between two minus signs.',
  ),
  sql_pipes_unclear: forPeople(
    'sql_not_allowed',
    () => 'MySQL reads || as OR. Join text with CONCAT(a, b), or write OR.',
  ),
  sql_unicode_escape: forPeople(
    'sql_not_allowed',
    () => 'Write the name with its own characters, not with U& escapes.',
  ),
  engine_lacks_feature: forPeople(
    'sql_not_allowed',
    ({ engine, feature }: { engine: string; feature: string }) =>
      `${engine} has no ${feature}. Write the query without that, using subqueries and joins.`,
  ),
  sql_pivot: forPeople('sql_not_allowed', () => 'PIVOT is not allowed; use CASE or FILTER inside aggregates.'),
};
