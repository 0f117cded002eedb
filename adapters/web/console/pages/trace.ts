import { activityWords } from '../../../../cards/wording/console-activity.js';
import type { AuditRecord } from '../../../../src/access/audit-record.js';
import { refusal } from '../../../../src/admin/refusal.js';
import { unansweredOutcomes } from '../../../../src/admin/usage.js';
import type { Trace } from '../../../../src/agent/trace.js';
import type { Stamp } from '../../../../src/store/audit.js';
import { type Content, type Html, html } from '../html.js';
import type { Call, View } from '../page.js';
import { clockOf, code, duration, empty, facts, link, panel, table, tag } from '../widgets.js';

type Stamped = AuditRecord & Stamp;

const good = ['answer', 'approved', 'good', 'verified'];
const bad: readonly string[] = [...unansweredOutcomes, 'internal', 'bad', 'rejected'];

/** All that is known of one turn. */
export async function trace(call: Call): Promise<View> {
  const { store } = call.desk;
  const { id = '' } = call.values;
  const words = activityWords[call.language];
  const [record, ...others] = (await store.audit.search({ traceId: id, limit: 50 })).reverse();
  if (!record) throw refusal('missing', undefined, id);
  const later = [...others, ...(await store.audit.search({ about: id, limit: 50 }))].sort((a, b) => a.seq - b.seq);
  const calls = (await store.entries.get<Trace>(`trace:${id}`))?.calls ?? [];
  const { sql = [], steps = [], usage } = record;
  const total = msOf(record) ?? 0;
  const timings = steps.map(
    ({ step, ms }) =>
      html`<code>${step}</code><progress max="${total || 1}" value="${ms}"></progress><span>${duration(ms)}</span>`,
  );
  return {
    title: words.trace,
    body: html`${panel('', summary(call, record))}
      ${sql.length > 0 && panel('SQL', sql.map(code))}
      ${steps.length > 0 && panel(words.steps, html`<div class="timings">${timings}</div>`)}
      ${calls.map((each, at) => panel(words.modelCall(at + 1), modelCall(call, each)))}
      ${calls.length === 0 && Boolean(usage?.modelCalls) && panel('', empty(words.promptsGone))}
      ${later.length > 0 && panel(words.later, recordTable(call, later))}`,
  };
}

export function recordTable(call: Call, records: readonly Stamped[]): Html {
  const words = activityWords[call.language];
  const clock = clockOf(call);
  const rows = records.map((record) => {
    const ms = msOf(record);
    return [
      link(clock(record.at), 'audit/trace', { id: record.traceId }),
      record.email ?? record.person,
      record.agent,
      html`<code>${record.action}</code>`,
      html`<span class="clipped">${record.question?.slice(0, 200)}</span>`,
      outcomeTag(record),
      ms !== undefined && html`<time>${duration(ms)}</time>`,
    ];
  });
  const { time, person, agent, question } = call.words;
  return table([time, person, agent, words.action, question, words.outcome, words.took], rows, words.noMatch);
}

function summary(call: Call, record: Stamped): Html {
  const words = activityWords[call.language];
  const { traceId, at, question, person, email, agent, bot, chatId, action, route, grants, about, usage } = record;
  return facts([
    [call.words.question, question],
    [call.words.time, clockOf(call)(at)],
    [call.words.person, email && email !== person ? `${email} (${person})` : person],
    [call.words.agent, agent],
    [words.place, `${bot} ${chatId}`],
    [words.action, action],
    [words.outcome, [outcomeTag(record), record.privately && tag(words.privately)]],
    [words.route, route],
    [words.grants, grants?.map((position) => `#${position + 1}`).join(', ')],
    [words.approver, record.approver],
    [words.rows, record.rows],
    [words.figures.tokens, usage?.modelCalls ? words.tokensOf(usage.promptTokens, usage.completionTokens) : ''],
    [words.about, about && link(about, 'audit/trace', { id: about })],
    ['ID', html`<code>${traceId}</code>`],
  ]);
}

function modelCall({ language }: Call, { messages, completion, ms }: Trace['calls'][number]): Content {
  const words = activityWords[language];
  const fold = (label: string, text: string, open?: 'open'): Html =>
    html`<details class="fold" ${open}><summary><b>${label}</b></summary>${code(text)}</details>`;
  return [
    html`<small>${completion.model} · ${duration(ms)} · ${words.tokensOf(completion.promptTokens, completion.completionTokens)}</small>`,
    messages.map(({ role, content }) => fold(role, content)),
    fold(words.reply, completion.text, 'open'),
  ];
}

function outcomeTag({ outcome }: Stamped): Html {
  return tag(outcome, good.includes(outcome) ? 'good' : bad.includes(outcome) ? 'bad' : undefined);
}

function msOf({ steps }: Stamped): number | undefined {
  return steps?.reduce((sum, { ms }) => sum + ms, 0);
}
