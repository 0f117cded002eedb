import { auditLabel } from '../../../../cards/wording/audit.js';
import { scheduleText } from '../../../../cards/wording/schedule.js';
import { consoleTaskWords } from '../../../../cards/wording/web/console-tasks.js';
import { auditAdminChange } from '../../../../src/app/admin/console-role.js';
import { formError } from '../../../../src/app/admin/form-error.js';
import type { Config } from '../../../../src/app/config/config.js';
import type { ConversationStore } from '../../../../src/conversation/conversation-store.js';
import { cancelSchedule, scheduleRecords } from '../../../../src/conversation/schedules/schedule.js';
import { nextRunTime } from '../../../../src/matcher/schedules/recurrence.js';
import { isAlert } from '../../../../src/matcher/schedules/schedule-request.js';
import { html } from '../html.js';
import {
  type ConsolePage,
  type ConsolePageContext,
  type ConsoleRedirect,
  type ConsoleView,
  redirectWithSuccess,
} from '../page.js';
import { buttonRow, createTimeFormatter, htmlPanel, htmlTable, postButtonWithConfirm, statusTag } from '../widgets.js';

interface SchedulesPageServices {
  readonly getConfig: () => Config;
  readonly store: ConversationStore;
  readonly now: () => number;
}

export const schedulesPage: ConsolePage<SchedulesPageServices> = {
  name: 'schedules',
  group: 'activity',
  show,
  actions: { cancel },
};

async function show(services: SchedulesPageServices, context: ConsolePageContext): Promise<ConsoleView> {
  const { language } = context;
  const words = consoleTaskWords[language];
  const formatTime = createTimeFormatter(context);
  const schedules = [...(await scheduleRecords(services.store).all()).values()].sort(
    (a, b) => b.createdAt - a.createdAt,
  );
  const rows = schedules.map((schedule) => [
    html`<span class="address">${[isAlert(schedule) && statusTag(words.alert, 'warn'), schedule.undelivered && statusTag(auditLabel('outcome', 'undelivered', language), 'warn'), scheduleText(schedule, language)]}</span>`,
    schedule.owner.name,
    schedule.agent,
    html`${schedule.bot}<small>${schedule.place.chatId}</small>`,
    formatTime(nextRunTime(schedule.recurrence, services.now(), services.getConfig().timezone)),
    buttonRow(postButtonWithConfirm(context, words.stop, 'schedules/cancel', { id: schedule.id })),
  ]);
  const headers = [words.scheduleDescription, words.owner, context.words.agent, words.botAndChat, words.nextRun, ''];
  return { body: htmlPanel('', htmlTable(headers, rows, context.words.empty)) };
}

async function cancel(
  services: SchedulesPageServices,
  { role, values: { id = '' } }: ConsolePageContext,
): Promise<ConsoleRedirect> {
  await services.store.transaction(async (store) => {
    const schedule = await scheduleRecords(store).get(id);
    if (!schedule || !(await cancelSchedule(store, id))) throw formError('missing', undefined, id);
    const description = `${schedule.owner.name}: ${scheduleText(schedule, services.getConfig().locale)}`;
    await auditAdminChange(store, role, 'cancel_schedule', description, schedule.agent);
  });
  return redirectWithSuccess('schedules', 'removed');
}
