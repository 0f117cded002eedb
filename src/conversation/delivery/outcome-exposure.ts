import type { DataExposure } from '../../access/data-exposure.js';
import type { Agent } from '../../agent/agent.js';
import type { TurnOutcome } from '../../agent/outcome.js';
import { provenanceOf } from '../../agent/provenance/provenance.js';
import { queryAuthorship } from '../../agent/query/prepare-query.js';
import type { GraphRun } from '../../agent/run-graph.js';
import type { AgentState } from '../../agent/state.js';
import type { ProblemCategory } from '../../base/problems/category.js';
import { outcomeAnalysis, outcomeQueryRuns } from '../memory/record-run.js';
import type { MessageExposure } from './audience.js';

/** The messages of these failures can name tables, columns and values. */
const revealingProblems: readonly ProblemCategory[] = [
  'sql_invalid',
  'sql_not_allowed',
  'unknown_table',
  'masked_column',
  'metrics_only',
  'group_too_small',
  'query_failed',
  'database_denied',
  'metric_invalid',
  'model_unusable',
  'too_little_history',
  'python_failed',
  'cannot_answer',
];

/** An approval to see personal data was given to one person. */
export function revealsPersonalData({ config }: Agent, { approval }: AgentState): boolean {
  return config.approval.when.includes('sensitive') && (approval.granted?.scope.sensitive.length ?? 0) > 0;
}

/** Undefined if the outcome says nothing about the data and has none of a model's words. */
export function outcomeExposure(
  { outcome, interpretation }: GraphRun['state'],
  agent: Agent,
): MessageExposure | undefined {
  const data = exposedData(outcome, agent);
  // A failure's fixed sentence is code's. Only its parameters can hold what a model wrote.
  const isFixedText =
    outcome.kind === 'small_talk' ||
    (outcome.kind === 'failure' &&
      outcome.detail !== undefined &&
      Object.values(outcome.detail.parameters).every((value) => typeof value === 'number'));
  const provenance = provenanceOf(interpretation);
  const isPlainFailure = outcome.kind === 'failure' && provenance.length === 0;
  return !data && (isFixedText || isPlainFailure) ? undefined : { data, provenance };
}

function exposedData(outcome: TurnOutcome, agent: Agent): DataExposure | undefined {
  // What was read from other agents is judged by the provenance, under their grants.
  const ownSteps =
    outcome.kind === 'approval' ? { ...outcome, steps: outcome.steps.filter(({ source }) => !source) } : outcome;
  const statements = outcomeQueryRuns(ownSteps).map(({ sql, query }) => ({
    sql,
    authorship: queryAuthorship(query, agent.model),
  }));
  if (statements.length > 0) return statements;
  switch (outcome.kind) {
    case 'analysis':
    case 'report':
      return outcomeAnalysis(outcome)?.statements.filter((each) => !each.agent);
    case 'small_talk':
    case 'chat':
      return undefined;
    case 'clarify':
      return outcome.by === 'model' ? undefined : 'view';
    case 'failure':
      return revealingProblems.includes(outcome.code) || outcome.suggestions?.length ? 'view' : undefined;
    default:
      return 'view';
  }
}
