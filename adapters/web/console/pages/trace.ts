import { auditLabel, unmatchedText } from '../../../../cards/wording/audit.js';
import { consoleActivityWords } from '../../../../cards/wording/web/console-activity.js';
import type { AuditRecord } from '../../../../src/access/audit-record.js';
import type { ModelTrace } from '../../../../src/agent/model-trace.js';
import { operatorRole } from '../../../../src/app/admin/console-role.js';
import { formError } from '../../../../src/app/admin/form-error.js';
import { unansweredOutcomes } from '../../../../src/app/admin/usage-report.js';
import type { ConversationStore } from '../../../../src/conversation/conversation-store.js';
import type { AuditCursor } from '../../../../src/store/audit.js';
import { type Html, type HtmlContent, html } from '../html.js';
import type { ConsolePageContext, ConsoleView } from '../page.js';
import {
  consoleLink,
  createTimeFormatter,
  definitionList,
  emptyMessage,
  formatElapsedMs,
  htmlCodeBlock,
  htmlPanel,
  htmlTable,
  statusTag,
} from '../widgets.js';

type StampedAuditRecord = AuditRecord & AuditCursor;

const goodOutcomes = ['answer', 'approved', 'good', 'verified'];
const badOutcomes: readonly string[] = [...unansweredOutcomes, 'internal', 'bad', 'rejected'];

/** Shows everything recorded about one turn. */
export async function showTrace(
  services: { store: ConversationStore },
  context: ConsolePageContext,
): Promise<ConsoleView> {
  const { store } = services;
  const { id = '' } = context.values;
  const words = consoleActivityWords[context.language];
  const [record, ...others] = (await store.audit.search({ traceId: id, limit: 50 })).reverse();
  if (!record) throw formError('missing', undefined, id);
  const relatedRecords = [...others, ...(await store.audit.search({ about: id, limit: 50 }))].sort(
    (a, b) => a.seq - b.seq,
  );
  const { calls = [], repairs = [] } = (await store.entries.get<ModelTrace>(`trace:${id}`)) ?? {};
  const { sql = [], steps = [], usage } = record;
  const total = totalDurationMs(record) ?? 0;
  const timings = steps.map(
    ({ step, ms }) =>
      html`<div title="${step}">${auditLabel('step', step, context.language)}</div><progress max="${total || 1}" value="${ms}"></progress><span>${formatElapsedMs(ms)}</span>`,
  );
  return {
    title: words.trace,
    body: html`${htmlPanel('', renderSummary(context, record, relatedRecords))}
      ${repairs.map((repair, at) => htmlPanel(words.repair(at + 1), [repair.sql && htmlCodeBlock(repair.sql), html`<p class="fault">${repair.error}</p>`]))}
      ${sql.length > 0 && htmlPanel(repairs.length > 0 ? words.repairedSql : 'SQL', sql.map(htmlCodeBlock))}
      ${[record, ...others].map(({ verifiedSql }) => verifiedSql && htmlPanel(words.correctedSql, htmlCodeBlock(verifiedSql)))}
      ${steps.length > 0 && htmlPanel(words.steps, html`<div class="timings">${timings}</div>`)}
      ${calls.map((each, at) => htmlPanel(words.modelCall(at + 1), renderModelCall(context, each)))}
      ${calls.length === 0 && (usage?.modelCalls ?? 0) > (record.voiceMs === undefined ? 0 : 1) && htmlPanel('', emptyMessage(words.promptsExpired))}
      ${relatedRecords.length > 0 && htmlPanel(words.laterEvents, auditRecordTable(context, relatedRecords))}`,
  };
}

export function auditRecordTable(context: ConsolePageContext, records: readonly StampedAuditRecord[]): Html {
  const words = consoleActivityWords[context.language];
  const formatTime = createTimeFormatter(context);
  const rows = records.map((record) => {
    const ms = totalDurationMs(record);
    const text = record.question ?? record.comment;
    return [
      consoleLink(formatTime(record.at), 'audit/trace', { id: record.traceId }),
      personLabel(context, record),
      record.agent,
      auditLabel('action', record.action, context.language),
      text && html`<span class="clipped">${text.slice(0, 200)}</span>`,
      outcomeTag(record, context),
      ms !== undefined && html`<time>${formatElapsedMs(ms)}</time>`,
    ];
  });
  const { time, person, agent, question } = context.words;
  return htmlTable([time, person, agent, words.action, question, words.outcome, words.duration], rows, words.noMatch);
}

function renderSummary(
  context: ConsolePageContext,
  record: StampedAuditRecord,
  related: readonly StampedAuditRecord[],
): Html {
  const words = consoleActivityWords[context.language];
  const comments = [record, ...related].flatMap((each) =>
    each.comment ? `${personLabel(context, each)}: ${each.comment}` : [],
  );
  const { traceId, at, question, person, email, agent, bot, chatId, action, route, grants, about, usage } = record;
  return definitionList([
    [context.words.question, question],
    [context.words.time, createTimeFormatter(context)(at)],
    [context.words.person, email && email !== person ? `${email} (${person})` : personLabel(context, record)],
    [words.apiKey, record.apiKey],
    [context.words.agent, agent],
    [words.botAndChat, `${bot} ${chatId}`],
    [words.action, auditLabel('action', action, context.language)],
    [words.outcome, [outcomeTag(record, context), record.privately && statusTag(words.privately)]],
    [words.comments, comments.join('\n')],
    [words.route, route && auditLabel('route', route, context.language)],
    [words.unmatched, record.unmatched && unmatchedText(record.unmatched, context.language)],
    [words.grants, grants?.map((position) => `#${position + 1}`).join(', ')],
    [words.approver, record.approver],
    [words.rows, record.rows],
    [words.figures.tokens, usage?.modelCalls ? words.tokenUsage(usage.promptTokens, usage.completionTokens) : ''],
    [words.voice, record.voiceMs && formatElapsedMs(record.voiceMs)],
    [words.earlierTurn, about && consoleLink(about, 'audit/trace', { id: about })],
    ['ID', html`<code>${traceId}</code>`],
  ]);
}

function renderModelCall(
  { language }: ConsolePageContext,
  { messages, completion, ms }: ModelTrace['calls'][number],
): HtmlContent {
  const words = consoleActivityWords[language];
  const collapsible = (label: string, text: string, open?: 'open'): Html =>
    html`<details class="fold" ${open}><summary><b>${label}</b></summary>${htmlCodeBlock(text)}</details>`;
  return [
    html`<small>${completion.model} · ${formatElapsedMs(ms)} · ${words.tokenUsage(completion.promptTokens, completion.completionTokens)}</small>`,
    messages.map(({ role, content }) => collapsible(words.messageRoles[role], content)),
    collapsible(words.reply, completion.text, 'open'),
  ];
}

function personLabel({ words }: ConsolePageContext, { email, person }: AuditRecord): string {
  return email ?? (person === operatorRole.identity.id ? words.operator : person);
}

function outcomeTag({ outcome }: StampedAuditRecord, { language }: ConsolePageContext): Html {
  return statusTag(
    auditLabel('outcome', outcome, language),
    goodOutcomes.includes(outcome) ? 'good' : badOutcomes.includes(outcome) ? 'bad' : undefined,
  );
}

function totalDurationMs({ steps }: StampedAuditRecord): number | undefined {
  return steps?.reduce((sum, { ms }) => sum + ms, 0);
}
