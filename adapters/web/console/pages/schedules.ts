import { workWords } from '../../../../cards/wording/console-work.js';
import { scheduleText } from '../../../../cards/wording/schedule.js';
import { refusal } from '../../../../src/admin/refusal.js';
import { recordChange } from '../../../../src/admin/standing.js';
import { nextRun } from '../../../../src/schedules/recurrence.js';
import { cancelSchedule, schedulesIn } from '../../../../src/schedules/schedule.js';
import { html } from '../html.js';
import { backTo, type Call, type Page, type Redirect, type View } from '../page.js';
import { carefulButton, clockOf, panel, table, tag, tools } from '../widgets.js';

export const schedulesPage: Page = { name: 'schedules', group: 'activity', show, actions: { cancel } };

async function show(call: Call): Promise<View> {
  const { desk, language } = call;
  const words = workWords[language];
  const clock = clockOf(call);
  const schedules = [...(await schedulesIn(desk.store).all()).values()].sort((a, b) => b.createdAt - a.createdAt);
  const rows = schedules.map((schedule) => [
    html`<span class="address">${[schedule.threshold && tag(words.alert, 'warn'), scheduleText(schedule, language)]}</span>`,
    schedule.owner.name,
    schedule.agent,
    html`${schedule.bot}<small>${schedule.place.chatId}</small>`,
    clock(nextRun(schedule.recurrence, desk.now(), desk.workspace.config().timezone)),
    tools(carefulButton(call, words.stop, 'schedules/cancel', { id: schedule.id })),
  ]);
  const heads = [words.what, words.owner, call.words.agent, words.place, words.nextRun, ''];
  return { body: panel('', table(heads, rows, call.words.empty)) };
}

async function cancel({ desk, standing, values: { id = '' } }: Call): Promise<Redirect> {
  await desk.store.together(async (store) => {
    const schedule = await schedulesIn(store).get(id);
    if (!schedule || !(await cancelSchedule(store, id))) throw refusal('missing', undefined, id);
    const what = `${schedule.owner.name}: ${scheduleText(schedule, desk.workspace.config().locale)}`;
    await recordChange(store, standing, 'cancel_schedule', what, schedule.agent);
  });
  return backTo('schedules', 'removed');
}
