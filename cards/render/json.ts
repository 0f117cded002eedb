import type { Reply } from '../../src/conversation/reply.js';
import type { ProblemCode } from '../../src/problem.js';
import type { Cell, ValueType } from '../../src/results/result.js';
import { cardOf } from '../reply-card.js';
import { titleOf } from '../work-fields.js';

/** The public contract of `ask` and `sql`. */
export interface ReplyJson {
  readonly status: 'answered' | 'chat' | 'clarify' | 'needs_approval' | 'needs_model' | 'refused' | 'failed';
  readonly route: string | null;
  readonly text: string;
  readonly sql: string | null;
  readonly notes: readonly string[];
  readonly columns: readonly { readonly name: string; readonly type: ValueType }[];
  readonly rows: readonly (readonly Cell[])[];
  readonly truncated: boolean;
  readonly pending: {
    readonly id: string;
    readonly options?: readonly string[];
    readonly plan?: readonly { title: string; sql: string }[];
  } | null;
  readonly steps: readonly never[];
  readonly error: { readonly code: ProblemCode; readonly message: string } | null;
  readonly period: { readonly start: string | null; readonly end: string | null } | null;
  /** Questions that can be answered, when this one was not. */
  readonly suggestions: readonly string[];
  readonly usage: {
    readonly modelCalls: number;
    readonly promptTokens: number;
    readonly completionTokens: number;
    readonly ms: number;
  };
  readonly traceId: string;
}

/** We would not, as opposed to could not. */
const refusals: readonly ProblemCode[] = [
  'sql_not_allowed',
  'sql_too_large',
  'unknown_table',
  'forbidden',
  'masked_column',
  'group_too_small',
  'cannot_answer',
  'question_too_long',
  'outsider',
  'unidentified',
  'unbound',
  'no_grant',
  'metrics_only',
  'blocked_topic',
  'rate_limited',
  'overloaded',
  'token_budget',
  'not_admin',
  'not_approver',
  'rejected',
];

export function renderJson(reply: Reply, ms: number): ReplyJson {
  const { content, language, pending, usage } = reply;
  const card = cardOf(reply);
  const answer = content.kind === 'answer' ? content : undefined;
  const steps = content.kind === 'approval' ? content.steps : answer ? [answer] : [];
  const periods = steps[0]?.periods ?? [];
  const options = content.kind === 'clarify' ? content.options.map(({ label }) => label) : undefined;
  const plan =
    content.kind === 'approval' ? steps.map((step) => ({ title: titleOf(step, language), sql: step.sql })) : undefined;
  return {
    status: statusOf(reply),
    route: answer?.route ?? null,
    text: card.summary,
    sql: steps[0]?.sql ?? null,
    notes: card.blocks.flatMap((block) => (block.kind === 'notes' ? block.notes : [])),
    columns: answer?.result.columns.map(({ name, type }) => ({ name, type })) ?? [],
    rows: answer?.result.rows ?? [],
    truncated: answer?.result.truncated ?? false,
    pending: pending ? { id: pending, options, plan } : null,
    steps: [],
    error: content.kind === 'failure' ? { code: content.code, message: content.message } : null,
    period: periods.length === 1 && periods[0] ? { start: periods[0].start, end: periods[0].end } : null,
    suggestions: reply.actions.flatMap((action) => (action.kind === 'ask' ? action.text : [])),
    usage: { modelCalls: 0, promptTokens: 0, completionTokens: 0, ...usage, ms },
    traceId: reply.traceId,
  };
}

export function statusOf({ content }: Reply): ReplyJson['status'] {
  if (content.kind === 'failure') return refusals.includes(content.code) ? 'refused' : 'failed';
  const statuses: Partial<Record<Reply['content']['kind'], ReplyJson['status']>> = {
    answer: 'answered',
    clarify: 'clarify',
    approval: 'needs_approval',
    needs_model: 'needs_model',
  };
  return statuses[content.kind] ?? 'chat';
}
