import type { Answer, ApprovalRequest, Outcome } from '../agent/outcome.js';
import { chartOptions } from '../charts/choose-chart.js';
import type { ProblemCode } from '../problem.js';
import type { Action } from './reply.js';

interface Circumstances {
  /** A model can write SQL for this person. */
  readonly hasModel: boolean;
  readonly cached?: boolean;
  readonly rated?: boolean;
}

const passing: readonly ProblemCode[] = [
  'model_unreachable',
  'model_busy',
  'model_timeout',
  'database_unreachable',
  'deadline',
  'stopped',
];

/** The buttons that go with an outcome. */
export function offersFor(outcome: Outcome, circumstances: Circumstances): Action[] {
  const asks = (suggestions: readonly string[] = []): Action[] => suggestions.map((text) => ({ kind: 'ask', text }));
  switch (outcome.kind) {
    case 'answer':
      return answerOffers(outcome, circumstances);
    case 'clarify':
      return [...outcome.options.map(({ label }): Action => ({ kind: 'reply', text: label })), { kind: 'reply' }];
    case 'approval':
      return [
        ...(outcome.decider === 'asker' ? decisions(outcome).filter(({ verdict }) => verdict !== 'rejected') : []),
        { kind: 'decide', verdict: 'withdrawn' },
      ];
    case 'help':
    case 'needs_model':
      return asks(outcome.suggestions);
    case 'failure':
      return [...asks(outcome.suggestions), ...(passing.includes(outcome.code) ? [{ kind: 'retry' } as const] : [])];
    default:
      return [];
  }
}

export function decisions({ revisable }: ApprovalRequest): Extract<Action, { kind: 'decide' }>[] {
  const verdicts = revisable ? (['approved', 'rejected', 'changes'] as const) : (['approved', 'rejected'] as const);
  return verdicts.map((verdict) => ({ kind: 'decide', verdict }));
}

function answerOffers(
  { result, coverage, followUps, widened }: Answer,
  { hasModel, cached, rated }: Circumstances,
): Action[] {
  const charts = chartOptions(result, coverage);
  const when = (wanted: unknown, ...actions: Action[]): Action[] => (wanted ? actions : []);
  return [
    ...(widened ? [{ kind: 'widen', query: widened } as const] : []),
    ...followUps.map(({ label, query }): Action => ({ kind: 'follow_up', label, query: { kind: 'metric', query } })),
    ...when(charts.length > 1 && result.rows.length > 1, ...charts.map((chart): Action => ({ kind: 'chart', chart }))),
    ...when(result.rows.length > 0, { kind: 'export', format: 'xlsx' }, { kind: 'export', format: 'csv' }),
    { kind: 'explain' },
    ...when(hasModel, { kind: 'double_check' }),
    ...when(cached, { kind: 'refresh' }),
    ...when(!rated, { kind: 'rate', good: true }, { kind: 'rate', good: false }),
  ];
}
