import { z } from 'zod';
import { auditChoices } from '../../../../cards/wording/audit.js';
import { consoleActivityWords } from '../../../../cards/wording/web/console-activity.js';
import { formError } from '../../../../src/app/admin/form-error.js';
import type { Config } from '../../../../src/app/config/config.js';
import type { ConversationStore } from '../../../../src/conversation/conversation-store.js';
import type { AuditCursor, AuditFilter } from '../../../../src/store/audit.js';
import { dayStartMs } from '../../../../src/text/periods/calendar.js';
import { addDays } from '../../../../src/text/periods/days.js';
import { anyAgentField, inputField, selectField } from '../form-fields.js';
import { html } from '../html.js';
import type { ConsolePage, ConsolePageContext, ConsoleView } from '../page.js';
import { buttonRow, consoleLink, htmlPanel } from '../widgets.js';
import { auditRecordTable, showTrace } from './trace.js';

const pageSize = 50;

interface AuditPageServices {
  readonly getConfig: () => Config;
  readonly store: ConversationStore;
}

export const auditPage: ConsolePage<AuditPageServices> = {
  name: 'audit',
  group: 'activity',
  show,
  views: { trace: showTrace },
};

async function show(services: AuditPageServices, context: ConsolePageContext): Promise<ConsoleView> {
  const { values } = context;
  const words = consoleActivityWords[context.language];
  const found = await services.store.audit.search({
    ...parseAuditFilter(services.getConfig, context),
    after: parseCursor(values.after),
    limit: pageSize + 1,
  });
  const last = found.length > pageSize ? found[pageSize - 1] : undefined;
  const filters = html`<form class="filters many">
    ${inputField(context, { name: 'text', label: words.searchHint, type: 'search' })}
    ${inputField(context, { name: 'person', label: context.words.person, placeholder: words.personHint })}
    ${anyAgentField(context, services.getConfig())}
    ${selectField(context, { name: 'action', label: words.action }, [['', context.words.any], ...auditChoices('action', context.language)])}
    ${selectField(context, { name: 'outcome', label: words.outcome }, [['', context.words.any], ...auditChoices('outcome', context.language)])}
    ${inputField(context, { name: 'from', label: words.from, type: 'date' })}
    ${inputField(context, { name: 'to', label: words.to, type: 'date' })}
    <button class="primary">${words.search}</button>
  </form>`;
  const older =
    last && buttonRow(consoleLink(words.older, 'audit', { ...values, after: `${last.at}.${last.seq}` }, 'button'));
  return { body: html`${filters}${htmlPanel('', [auditRecordTable(context, found.slice(0, pageSize)), older])}` };
}

function parseAuditFilter(
  getConfig: () => Config,
  { values: { text, person, agent, action, outcome, from, to } }: ConsolePageContext,
): AuditFilter {
  const start = (day: string, offsetDays: number): number => {
    if (!z.iso.date().safeParse(day).success) throw formError('bad_date');
    return dayStartMs(addDays(day, offsetDays), getConfig().timezone);
  };
  return {
    ...(/^[\da-f]{32}$/.test(text ?? '') ? { traceId: text } : { text }),
    // A whole address means that person alone: east@example.com is also a part of northeast@example.com.
    ...(z.email().safeParse(person).success ? { email: person } : { personPart: person }),
    agent,
    action,
    outcomes: outcome ? [outcome] : undefined,
    from: from ? start(from, 0) : undefined,
    to: to ? start(to, 1) : undefined,
  };
}

function parseCursor(text: string = ''): AuditCursor | undefined {
  const [, at, seq] = /^(\d{1,15})\.(\d{1,15})$/.exec(text) ?? [];
  return at ? { at: Number(at), seq: Number(seq) } : undefined;
}
