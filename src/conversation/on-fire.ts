import type { Outcome } from '../agent/outcome.js';
import { Problem } from '../problem.js';
import { cancelSchedule, crossingsIn, type Schedule } from '../schedules/schedule.js';
import { queryNow, rowsPast } from '../schedules/watching.js';
import { calendarAt } from '../time/calendar.js';
import { answer } from './answer.js';
import { agentOfChat } from './binding.js';
import { type Ending, silence, type Visit } from './visit.js';

const failing = 'failing';

/** Runs a saved query as its owner, under their grants as they are now, with no model call. */
export async function onFire(visit: Visit, schedule: Schedule): Promise<Ending> {
  const { desk, turn, identity, uncertain } = visit;
  const { title, moving, carried, homeChat, threshold, id } = schedule;
  if (identity.outsider && !uncertain) return cancelSchedule(desk.store, id).then(() => silence);
  // The config may lack the agent only by mistake.
  if (!Object.hasOwn(desk.workspace.config().agents, schedule.agent)) {
    const message = 'A schedule did not run, because its agent is no longer configured.';
    if (await isNews({ kind: 'failure', code: 'bad_request', message })) throw new Problem('bad_request', message);
    return silence;
  }
  if ((await agentOfChat(visit, homeChat)) !== schedule.agent) {
    await cancelSchedule(desk.store, id);
    throw new Problem('bad_request', 'A schedule was cancelled, because this chat is no longer bound to its agent.');
  }

  /** An alert speaks when a row has newly crossed, and once when it starts to fail. */
  async function isNews(outcome: Outcome): Promise<boolean> {
    if (!threshold) return true;
    const crossings = crossingsIn(desk.store);
    const last = await crossings.get(id);
    const before = (last?.turnId === turn.id ? last.before : last?.now) ?? [];
    const now = outcome.kind === 'answer' ? rowsPast(outcome.result, threshold) : [...new Set([...before, failing])];
    await crossings.put(id, { turnId: turn.id, now, before });
    return now.some((row) => !before.includes(row));
  }

  // A firing that an outage has delayed still reports the period it was due for.
  const asOf = turn.event.at;
  const query = queryNow(schedule, calendarAt(asOf, desk.workspace.config()));
  const start = {
    ...carried,
    step: 'approve',
    question: moving?.phrase ?? title,
    title,
    phrase: moving?.phrase,
    query,
    asOf,
    fresh: true,
  } as const;
  return answer(visit, {
    start,
    lineage: { others: [] },
    homeChat,
    schedule,
    isNews,
    action: threshold ? 'alert' : 'schedule',
    about: id,
  });
}
