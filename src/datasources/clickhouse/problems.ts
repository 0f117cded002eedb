import { ClickHouseError } from '@clickhouse/client';
import { Problem } from '../../base/problem.js';
import { wordSet } from '../../sql/grammar.js';
import * as failures from '../problems.js';
import { redactedQueryProblem } from '../redact.js';
import { clickhouseGrammar } from './grammar.js';

/** Errors about names and types, which are found before any row is read. */
const planningErrors = wordSet(`
  UNKNOWN_IDENTIFIER UNKNOWN_FUNCTION UNKNOWN_TABLE AMBIGUOUS_IDENTIFIER NOT_AN_AGGREGATE ILLEGAL_AGGREGATION
  ILLEGAL_TYPE_OF_ARGUMENT NUMBER_OF_ARGUMENTS_DOESNT_MATCH NO_COMMON_TYPE
`);
/** From here on a message prints the statement as the guard wrote it. */
const quotedStatement = /[.:,]? (?:In scope|In query|in scope|while executing|while processing|Maybe you meant)\b.*/is;

export function clickhouseErrorToProblem(error: Error, statement: string, database: string): Problem {
  if (!(error instanceof ClickHouseError)) return failures.unreachableProblem(error);
  const { type = '', message } = error;
  if (/^(AUTHENTICATION_FAILED|UNKNOWN_USER|(WRONG|REQUIRED)_PASSWORD)$/.test(type))
    return failures.loginRefusedProblem();
  if (type === 'UNKNOWN_DATABASE') return failures.databaseMissingProblem(database);
  if (type === 'ACCESS_DENIED') return failures.permissionDeniedProblem();
  if (type === 'READONLY')
    return /Cannot modify '(?!readonly)/.test(message)
      ? new Problem('account_settings_locked')
      : failures.readOnlyProblem();
  if (/^(TIMEOUT_EXCEEDED|TOO_SLOW|QUERY_WAS_CANCELLED)$/.test(type)) return failures.queryTimeoutProblem();
  if (type === 'TOO_MANY_SIMULTANEOUS_QUERIES') return failures.tooManyConnectionsProblem();
  if (type === 'MEMORY_LIMIT_EXCEEDED') return failures.outOfMemoryProblem();
  const text =
    type === 'SYNTAX_ERROR'
      ? `syntax error near "${/position \d+ \((.*?)\)[ :]/.exec(message)?.[1] ?? ''}"`
      : message.replace(quotedStatement, '').replaceAll('`', '"');
  return redactedQueryProblem(text, statement, clickhouseGrammar, planningErrors.has(type) ? 'planning' : 'running');
}
