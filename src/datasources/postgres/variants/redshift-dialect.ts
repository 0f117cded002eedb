import type { Dialect } from '../../../sql/dialect.js';
import { wordSet } from '../../../sql/grammar.js';
import { averageArgumentEdits } from '../../average-edits.js';
import { toRegularExpression } from '../../text-pattern.js';
import { postgresDialect } from '../dialect.js';
import { postgresGrammar } from '../grammar.js';

/** TEXT holds only 256 bytes. */
const textType = 'VARCHAR(65535)';

export const redshiftDialect: Dialect = {
  ...postgresDialect,
  name: 'Amazon Redshift',
  grammar: {
    ...postgresGrammar,
    lexer: {
      ...postgresGrammar.lexer,
      // A backslash escapes, though no document says so. With none before a quotation mark, a string ends at the same
      // place either way.
      string: /'(?:[^'\\]|\\[^']|'')*'/sy,
      backslashEscapes: true,
    },
    groupsByPrimaryKey: false,
    correlatesInFrom: false,
    functions: new Set([
      ...postgresGrammar.functions,
      ...wordSet(`
        dateadd datediff add_months months_between last_day next_day getdate sysdate convert_timezone nvl nvl2 len
        charindex ratio_to_report
      `),
    ]),
    unitFunctions: wordSet('dateadd datediff date_part'),
    tableFunctions: new Set(),
    textType,
    lacks: ['LATERAL', 'VALUES', 'FILTER'],
  },
  quoteText: (text) => postgresDialect.quoteText(text.replaceAll('\\', '\\\\')),
  // A quotient of decimals may keep only four places.
  divisionOperator: '* CAST(1 AS FLOAT8) /',
  exactNumbers: [],
  hasGroupingSets: false,
  // All its PERCENTILE_CONT calls in one SELECT must sort alike, and none may stand beside a distinct count.
  percentile: undefined,
  // An average has its argument's decimals, so that of integers is cut to an integer.
  corrections: (resolved) => averageArgumentEdits(resolved, 'CAST(1 AS FLOAT8)', () => true),
  text: {
    exact: (value) => `CAST(${value} AS ${textType})`,
    matches: (text, pattern) => `(${text}) ~ ${redshiftDialect.quoteText(toRegularExpression(pattern))}`,
  },
  time: {
    ...postgresDialect.time,
    weekday: (moment) => `((CAST(EXTRACT(DOW FROM ${moment}) AS INTEGER) + 6) % 7 + 1)`,
    // An interval of months cannot be added to a column.
    add: (day, count, unit) => `CAST(DATEADD(${unit}, ${count}, ${day}) AS DATE)`,
    fromEpoch: (count, unit) =>
      `((TIMESTAMP 'epoch' + ${count}${unit === 'second' ? '' : ' / 1000'} * INTERVAL '1 second') AT TIME ZONE 'UTC')`,
  },
};
