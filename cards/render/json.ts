import type { TurnOutcome } from '../../src/agent/outcome.js';
import type { AnalysisStepRun } from '../../src/analysis/analysis.js';
import type { ProblemCategory } from '../../src/base/problems/category.js';
import { outcomeQueryRuns } from '../../src/conversation/memory/record-run.js';
import type { Reply } from '../../src/conversation/reply.js';
import { tidyNumberCells } from '../../src/semantic/shown-values.js';
import type { Cell, Result, ValueType } from '../../src/sql/result.js';
import { plannedStepText } from '../replies/approval-card.js';
import { titledAnalysis } from '../replies/parts-card.js';
import { buildReplyCard } from '../reply-card.js';
import { type ColumnDetailsJson, columnDetailsJson } from './column-details.js';

/** The public contract of `ask` and `sql`. */
export interface ReplyJson {
  readonly status: 'answered' | 'chat' | 'clarify' | 'needs_approval' | 'needs_model' | 'refused' | 'failed';
  readonly route: string | null;
  readonly text: string;
  /** The question as it was understood, which is the card's title. */
  readonly understood: string | null;
  readonly sql: string | null;
  readonly notes: readonly string[];
  readonly columns: readonly { readonly name: string; readonly type: ValueType }[];
  readonly rows: readonly (readonly Cell[])[];
  /** How the card shows each of `columns`. */
  readonly columnDetails: readonly ColumnDetailsJson[];
  readonly truncated: boolean;
  /** For a list: how many rows pass its filters. */
  readonly totalRows: number | null;
  readonly pending: {
    readonly id: string;
    readonly options?: readonly string[];
    readonly plan?: readonly { title: string; sql: string }[];
  } | null;
  readonly steps: readonly ({ readonly title: string; readonly sql: string | null; readonly error?: string } & Pick<
    ReplyJson,
    'columns' | 'rows'
  >)[];
  readonly error: { readonly code: ProblemCategory; readonly message: string } | null;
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

/** Problems that get the status `refused`: Tabletalk chose not to answer. All others get `failed`. */
const refusalCodes: readonly ProblemCategory[] = [
  'sql_not_allowed',
  'sql_too_large',
  'unknown_table',
  'forbidden',
  'masked_column',
  'group_too_small',
  'cannot_answer',
  'too_little_history',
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
  // Only the card's text is used, so skip building charts and buttons.
  const card = buildReplyCard({
    ...reply,
    actions: [],
    content: content.kind === 'answer' ? { ...content, chart: content.chart ?? 'table' } : content,
  });
  const runs = content.kind === 'analysis' ? titledAnalysis(content, language).steps : [];
  const parts = content.kind === 'analysis' ? content.parts : undefined;
  const stepResult = ({ insight, tables }: AnalysisStepRun): Result | undefined => insight?.result ?? tables[0]?.result;
  const result =
    content.kind === 'answer' ? content.result : runs.map(stepResult)[parts ? 'find' : 'findLast'](Boolean);
  const [queryRun] = outcomeQueryRuns(content as TurnOutcome);
  const [period, secondPeriod] =
    queryRun?.periods ?? parts?.items[0]?.answer?.periods ?? runs.flatMap(({ insight }) => insight?.period ?? []);
  const options = content.kind === 'clarify' ? content.options.map(({ label }) => label) : undefined;
  const plan =
    content.kind === 'approval'
      ? content.steps.map((step) => ({
          title: plannedStepText(step, language),
          sql: step.code ?? step.queryRuns[0]?.sql ?? '',
        }))
      : undefined;
  const findings = content.kind === 'analysis' ? content.analysis.findings.map(({ text }) => text).join('\n') : '';
  return {
    status: replyStatus(reply),
    route: content.kind === 'analysis' ? (parts?.route ?? 'analysis') : 'route' in content ? content.route : null,
    text: findings || card.summary,
    understood: ((queryRun || result) && card.title) ?? null,
    sql: queryRun?.sql ?? runs[0]?.sql[0] ?? null,
    notes: card.blocks.flatMap((block) => (block.kind === 'notes' ? block.notes : [])),
    ...columnsAndRows(result),
    columnDetails: result ? columnDetailsJson(result, language) : [],
    truncated: result?.truncated ?? false,
    totalRows: result?.totalRows ?? null,
    pending: pending ? { id: pending, options, plan } : null,
    steps: runs.map((run) => ({
      title: runs.length > 1 ? run.title : (card.title ?? run.title),
      sql: run.sql.join(';\n') || null,
      error: run.error,
      ...columnsAndRows(stepResult(run)),
    })),
    error: content.kind === 'failure' ? { code: content.code, message: content.message } : null,
    period: period && !secondPeriod ? { start: period.start, end: period.end } : null,
    suggestions: reply.actions.flatMap((action) => (action.kind === 'ask' ? action.text : [])),
    usage: { modelCalls: 0, promptTokens: 0, completionTokens: 0, ...usage, ms },
    traceId: reply.traceId,
  };
}

function columnsAndRows(result: Result | undefined): Pick<ReplyJson, 'columns' | 'rows'> {
  return {
    columns: result?.columns.map(({ name, type }) => ({ name, type })) ?? [],
    rows: result ? tidyNumberCells(result).rows : [],
  };
}

export function replyStatus({ content }: Reply): ReplyJson['status'] {
  if (content.kind === 'failure') return refusalCodes.includes(content.code) ? 'refused' : 'failed';
  const statuses: Partial<Record<Reply['content']['kind'], ReplyJson['status']>> = {
    answer: 'answered',
    analysis: 'answered',
    definition: 'answered',
    sql: 'answered',
    clarify: 'clarify',
    approval: 'needs_approval',
    needs_model: 'needs_model',
  };
  return statuses[content.kind] ?? 'chat';
}

/** Whether a program should treat a reply with this status as an error. */
export function isErrorStatus(status: string): boolean {
  return ['refused', 'failed', 'needs_model'].includes(status);
}
