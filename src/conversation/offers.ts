import type { Answer, ApprovalRequest, Outcome } from '../agent/outcome.js';
import { chartOptions } from '../charts/choose-chart.js';
import type { ProblemCode } from '../problem.js';
import { morning, type Recurrence } from '../schedules/recurrence.js';
import type { MetricQuery } from '../semantic/metric-query.js';
import type { Action } from './reply.js';

interface Circumstances {
  /** A model can write SQL for this person. */
  readonly hasModel: boolean;
  readonly cached?: boolean;
  readonly rated?: boolean;
  /** It is the thread's third failure in a row. */
  readonly stuck: boolean;
  /** It could be put on a schedule, or else the id of the one that it is on. */
  readonly schedule: boolean | string;
}

const passing: readonly ProblemCode[] = [
  'model_unreachable',
  'model_busy',
  'model_timeout',
  'database_unreachable',
  'deadline',
  'stopped',
];
const usual: readonly Recurrence[] = [
  { every: 'day', at: morning },
  { every: 'week', days: [1], at: morning },
  { every: 'month', day: 1, at: morning },
];

/** The buttons that go with an outcome. */
export function offersFor(outcome: Outcome, circumstances: Circumstances): Action[] {
  const { stuck, rated, schedule } = circumstances;
  const asks = (suggestions: readonly string[] = []): Action[] => suggestions.map((text) => ({ kind: 'ask', text }));
  const cancel: Action[] = typeof schedule === 'string' ? [{ kind: 'unschedule', id: schedule }] : [];
  const ratings = when(!rated, { kind: 'rate', good: true }, { kind: 'rate', good: false });
  switch (outcome.kind) {
    case 'answer':
      return [...answerOffers(outcome, circumstances), ...cancel, ...ratings];
    case 'analysis':
      return [{ kind: 'report', format: 'html' }, { kind: 'report', format: 'md' }, ...ratings];
    case 'clarify':
      return [...outcome.options.map(({ label }): Action => ({ kind: 'reply', text: label })), { kind: 'reply' }];
    case 'approval':
      return [
        ...when(outcome.decider === 'asker', ...decisions(outcome).filter(({ verdict }) => verdict !== 'rejected')),
        { kind: 'decide', verdict: 'withdrawn' },
      ];
    case 'help':
    case 'needs_model':
      return [...asks(outcome.suggestions), ...when(stuck, { kind: 'hand_off' })];
    case 'failure':
      return [
        ...asks(outcome.suggestions),
        ...when(passing.includes(outcome.code), { kind: 'retry' }),
        ...when(stuck, { kind: 'hand_off' }),
        ...cancel,
      ];
    default:
      return [];
  }
}

export function decisions({ revisable }: ApprovalRequest): Extract<Action, { kind: 'decide' }>[] {
  const verdicts = revisable ? (['approved', 'rejected', 'changes'] as const) : (['approved', 'rejected'] as const);
  return verdicts.map((verdict) => ({ kind: 'decide', verdict }));
}

function answerOffers(
  { query: asked, result, coverage, followUps, widened, why }: Answer,
  { hasModel, cached, schedule }: Circumstances,
): Action[] {
  const charts = chartOptions(result, coverage);
  // "Top 5" of five rows would be the same card again.
  const cutsNothing = ({ limit }: MetricQuery): boolean =>
    asked.kind === 'metric' && !asked.query.limit && limit !== undefined && limit >= result.rows.length;
  return [
    ...(widened ? [{ kind: 'widen', query: widened } as const] : []),
    ...(why ? [{ kind: 'why', request: why } as const] : []),
    ...followUps
      .filter(({ query }) => !cutsNothing(query))
      .map(({ label, query }): Action => ({ kind: 'follow_up', label, query: { kind: 'metric', query } })),
    ...when(charts.length > 1 && result.rows.length > 1, ...charts.map((chart): Action => ({ kind: 'chart', chart }))),
    ...when(result.rows.length > 0, { kind: 'export', format: 'xlsx' }, { kind: 'export', format: 'csv' }),
    ...when(schedule === true, ...usual.map((recurrence): Action => ({ kind: 'schedule', recurrence }))),
    { kind: 'explain' },
    ...when(hasModel, { kind: 'double_check' }),
    ...when(cached, { kind: 'refresh' }),
  ];
}

function when(wanted: unknown, ...actions: Action[]): Action[] {
  return wanted ? actions : [];
}
