import type { AnalysisOutcome, Answer, ApprovalRequest, CardParts, TurnOutcome } from '../../agent/outcome.js';
import type { ProblemCategory } from '../../base/problems/category.js';
import { suitableChartKinds } from '../../charts/choose-chart.js';
import { defaultRunTime, type Recurrence } from '../../matcher/schedules/recurrence.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import type { ReplyAction } from '../reply.js';

interface ActionOptions {
  /** A model can write SQL for this person. */
  readonly hasModel: boolean;
  readonly cached?: boolean;
  readonly rated?: boolean;
  /** A query that ran out of time can be given longer. */
  readonly mayRunLonger?: boolean;
  /** It is the thread's third failure in a row. */
  readonly stuck: boolean;
  /** True if the answer can be scheduled, or the id of its existing schedule. */
  readonly schedule: boolean | string;
  /** The recurrence that the person asked for, to offer in place of the usual ones. */
  readonly unconfirmed?: Recurrence;
  /** The button that remembers a habit. */
  readonly remember?: ReplyAction;
}

const retryableProblems: readonly ProblemCategory[] = [
  'model_unreachable',
  'model_busy',
  'model_timeout',
  'database_unreachable',
  'deadline',
  'stopped',
];
const defaultRecurrences: readonly Recurrence[] = [
  { every: 'day', at: defaultRunTime },
  { every: 'week', days: [1], at: defaultRunTime },
  { every: 'month', day: 1, at: defaultRunTime },
];

/** The buttons that go with an outcome. */
export function actionsForOutcome(outcome: TurnOutcome, options: ActionOptions): ReplyAction[] {
  const { stuck, rated, schedule, remember } = options;
  const askActions = (suggestions: readonly string[] = []): ReplyAction[] =>
    suggestions.map((text) => ({ kind: 'ask', text }));
  const cancel: ReplyAction[] = typeof schedule === 'string' ? [{ kind: 'unschedule', id: schedule }] : [];
  const ratings = actionsIf(!rated, { kind: 'rate', good: true }, { kind: 'rate', good: false });
  switch (outcome.kind) {
    case 'answer':
      return [...(remember ? [remember] : []), ...answerActions(outcome, options), ...cancel, ...ratings];
    case 'analysis':
      if (outcome.parts) return [...partsActions(outcome, outcome.parts, options), ...cancel, ...ratings];
      return [
        { kind: 'report', format: 'html' },
        { kind: 'report', format: 'md' },
        { kind: 'report', format: 'xlsx' },
        ...ratings,
      ];
    case 'clarify':
      return [
        ...outcome.options.map(({ label }): ReplyAction => ({ kind: 'reply', text: label })),
        ...actionsIf(!outcome.options[0]?.readings, { kind: 'reply' }),
      ];
    case 'approval':
      return [
        ...actionsIf(
          outcome.decider === 'asker',
          ...approvalActions(outcome).filter(({ verdict }) => verdict !== 'rejected'),
        ),
        { kind: 'decide', verdict: 'withdrawn' },
      ];
    case 'help':
    case 'needs_model':
      return [...askActions(outcome.suggestions), ...actionsIf(stuck, { kind: 'hand_off' })];
    case 'failure':
      return [
        ...askActions(outcome.suggestions),
        ...actionsIf(retryableProblems.includes(outcome.code), { kind: 'retry' }),
        ...actionsIf(outcome.code === 'query_timeout' && options.mayRunLonger, { kind: 'run_in_background' }),
        ...actionsIf(stuck, { kind: 'hand_off' }),
        ...cancel,
      ];
    default:
      return [];
  }
}

export function approvalActions({ revisable }: ApprovalRequest): Extract<ReplyAction, { kind: 'decide' }>[] {
  const verdicts = revisable ? (['approved', 'rejected', 'changes'] as const) : (['approved', 'rejected'] as const);
  return verdicts.map((verdict) => ({ kind: 'decide', verdict }));
}

function answerActions(
  { query: asked, result, coverage, followUps, widened, why }: Answer,
  { hasModel, cached, schedule, unconfirmed }: ActionOptions,
): ReplyAction[] {
  const charts = suitableChartKinds(result, coverage);
  // "Top 5" of five rows would be the same card again.
  const cutsNothing = ({ limit }: MetricQuery): boolean =>
    asked.kind === 'metric' && !asked.query.limit && limit !== undefined && limit >= result.rows.length;
  return [
    ...(widened ? [{ kind: 'widen', query: widened } as const] : []),
    ...nextQuestionActions(
      why,
      followUps.filter(({ query }) => !cutsNothing(query)),
    ),
    ...actionsIf(
      charts.length > 1 && result.rows.length > 1,
      ...charts.map((chart): ReplyAction => ({ kind: 'chart', chart })),
    ),
    ...actionsIf(result.rows.length > 0, { kind: 'export', format: 'xlsx' }, { kind: 'export', format: 'csv' }),
    ...scheduleActions(schedule, unconfirmed),
    { kind: 'explain' },
    ...actionsIf(hasModel, { kind: 'double_check' }),
    ...actionsIf(cached, { kind: 'refresh' }),
  ];
}

function partsActions(
  { notes }: AnalysisOutcome,
  { kind, why, followUps = [] }: CardParts,
  { schedule, unconfirmed }: ActionOptions,
): ReplyAction[] {
  return [
    ...nextQuestionActions(why, followUps),
    { kind: 'report', format: 'xlsx' },
    { kind: 'report', format: 'html' },
    ...scheduleActions(kind !== 'watch' && schedule, unconfirmed),
    ...actionsIf(
      notes.some((note) => note.kind === 'cached'),
      { kind: 'refresh' },
    ),
  ];
}

function nextQuestionActions(why: Answer['why'], followUps: Answer['followUps']): ReplyAction[] {
  return [
    ...(why ? [{ kind: 'why', request: why } as const] : []),
    ...followUps.map(
      ({ label, query }): ReplyAction => ({ kind: 'follow_up', label, query: { kind: 'metric', query } }),
    ),
  ];
}

function scheduleActions(schedule: ActionOptions['schedule'], unconfirmed: Recurrence | undefined): ReplyAction[] {
  const recurrences = unconfirmed ? [unconfirmed] : defaultRecurrences;
  return schedule === true ? recurrences.map((recurrence) => ({ kind: 'schedule', recurrence })) : [];
}

function actionsIf(condition: unknown, ...actions: ReplyAction[]): ReplyAction[] {
  return condition ? actions : [];
}
