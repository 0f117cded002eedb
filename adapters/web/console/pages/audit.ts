import { z } from 'zod';
import { activityWords } from '../../../../cards/wording/console-activity.js';
import { refusal } from '../../../../src/admin/refusal.js';
import { startOf, unansweredOutcomes } from '../../../../src/admin/usage.js';
import type { AuditFilter, Stamp } from '../../../../src/store/audit.js';
import { addDays } from '../../../../src/time/days.js';
import { input, select } from '../fields.js';
import { html } from '../html.js';
import type { Call, Page, View } from '../page.js';
import { link, panel, tools } from '../widgets.js';
import { recordTable, trace } from './trace.js';

const pageSize = 50;
const commonActions = [
  'ask',
  'follow_up',
  'export',
  'share',
  'rate',
  'decide',
  'review',
  'bind',
  'sign_in',
  'change_agent',
];

export const auditPage: Page = { name: 'audit', group: 'activity', show, views: { trace } };

async function show(call: Call): Promise<View> {
  const { desk, values } = call;
  const words = activityWords[call.language];
  const found = await desk.store.audit.search({ ...filterOf(call), after: stampOf(values.after), limit: pageSize + 1 });
  const last = found.length > pageSize ? found[pageSize - 1] : undefined;
  const filters = html`<form class="filters many">
    ${input(call, { name: 'text', label: words.words, type: 'search' })}
    ${input(call, { name: 'person', label: call.words.person, placeholder: words.personHint })}
    ${select(call, { name: 'agent', label: call.words.agent }, [['', call.words.any], ...Object.keys(desk.workspace.config().agents)])}
    ${input(call, { name: 'action', label: words.action, suggestions: commonActions })}
    ${input(call, { name: 'outcome', label: words.outcome, suggestions: ['answer', ...unansweredOutcomes] })}
    ${input(call, { name: 'from', label: words.from, type: 'date' })}
    ${input(call, { name: 'to', label: words.to, type: 'date' })}
    <button class="primary">${words.search}</button>
  </form>`;
  const older = last && tools(link(words.older, 'audit', { ...values, after: `${last.at}.${last.seq}` }, 'button'));
  return { body: html`${filters}${panel('', [recordTable(call, found.slice(0, pageSize)), older])}` };
}

function filterOf({ desk, values: { text, person, agent, action, outcome, from, to } }: Call): AuditFilter {
  const start = (day: string, later: number): number => {
    if (!z.iso.date().safeParse(day).success) throw refusal('bad_date');
    return startOf(addDays(day, later), desk.workspace.config().timezone);
  };
  return {
    ...(/^[\da-f]{32}$/.test(text ?? '') ? { traceId: text } : { text }),
    ...(/^[^:]+@/.test(person ?? '') ? { email: person } : { person }),
    agent,
    action,
    outcomes: outcome ? [outcome] : undefined,
    from: from ? start(from, 0) : undefined,
    to: to ? start(to, 1) : undefined,
  };
}

function stampOf(text: string = ''): Stamp | undefined {
  const [, at, seq] = /^(\d{1,15})\.(\d{1,15})$/.exec(text) ?? [];
  return at ? { at: Number(at), seq: Number(seq) } : undefined;
}
