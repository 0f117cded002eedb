import { describeColumns } from '../../results/describe-columns.js';
import { finishSqlResult } from '../../results/free-sql/finish-sql-result.js';
import type { Result } from '../../sql/result.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import type { AgentQuery } from './agent-query.js';
import { prepareQuery } from './prepare-query.js';
import { findQuestionPeriods } from './question-periods.js';

/** The driver's rows as they are shown, with the meaning of each column. */
export function finishQueryResult(fetched: Result, query: AgentQuery, context: StepContext): Result {
  return query.kind === 'sql'
    ? finishSqlResult(fetched, query, context.reader)
    : (prepareQuery({ query }, context).compiled?.finish(fetched) ?? fetched);
}

/** Also marks the rows that stand for the periods which the question names, one each. */
export function finishAnswerResult(fetched: Result, state: AgentState, context: StepContext): Result {
  const query = state.interpretation.query as AgentQuery;
  const result = finishQueryResult(fetched, query, context);
  const named = findQuestionPeriods(state, context).periods.length;
  if (result.layout || named < 2 || result.columns.some(({ derived }) => derived?.kind === 'previous')) return result;
  const hasRowPerPeriod = describeColumns(result).some(
    ({ role, index, names }) =>
      (role === 'time' || (query.kind === 'sql' && role === 'dimension' && !names)) &&
      new Set(result.rows.map((row) => row[index])).size === named,
  );
  return hasRowPerPeriod ? { ...result, layout: 'periods' } : result;
}
