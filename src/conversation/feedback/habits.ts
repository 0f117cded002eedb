import type { Agent } from '../../agent/agent.js';
import { findFollowUpBase } from '../../agent/history.js';
import type { GraphRun } from '../../agent/run-graph.js';
import { digest } from '../../base/digest.js';
import { habitFromCorrection } from '../../matcher/habits.js';
import { type Preference, preferenceTopic } from '../../matcher/preferences.js';
import type { Store } from '../../store/store.js';
import type { AnswerRequest, HabitSighting } from '../answer-request.js';
import type { ReplyAction } from '../reply.js';
import type { TurnContext } from '../turn-context.js';

/** The last sighting on a topic. It holds none of the person's words. */
interface StoredSighting {
  readonly meaning: string;
  readonly about: string;
}

const keepSightingMs = 90 * 24 * 3_600_000;

/** Notes a pick or a correction. If it is the same as the person's last on its topic, returns the button to remember it. */
export async function noticeHabit(
  store: Pick<Store, 'entries'>,
  context: TurnContext,
  agent: Agent,
  state: GraphRun['state'],
  { picked }: AnswerRequest,
): Promise<ReplyAction | undefined> {
  const { event } = context.turn;
  // A caller has no buttons, and a file has no preferences.
  if (state.outcome.kind !== 'answer' || agent.files || event.kind === 'call') return undefined;
  const { preference, about } = picked ?? findCorrection(context, agent, state) ?? {};
  if (!preference || !about) return undefined;
  const meaning = meaningOf(preference);
  if (state.thread.preferences.some((known) => meaningOf(known) === meaning)) return undefined;
  const key = sightingKey(agent.name, event.senderId, preference);
  const last = await store.entries.get<StoredSighting>(key);
  // Two clicks on one card are one sighting, and so is a turn that runs again.
  if (last?.meaning === meaning && last.about !== about) return { kind: 'remember', agent: agent.name, preference };
  await store.entries.set(key, { meaning, about }, keepSightingMs);
  return undefined;
}

/** Once a habit is remembered, it takes two new sightings to offer it again. */
export function clearSighting(
  store: Pick<Store, 'entries'>,
  agent: string,
  personId: string,
  preference: Preference,
): Promise<void> {
  return store.entries.set(sightingKey(agent, personId, preference), {}, 0);
}

function findCorrection(
  { turn: { event }, identity, language }: TurnContext,
  agent: Agent,
  { request, thread, interpretation: { query, route } }: GraphRun['state'],
): HabitSighting | undefined {
  const last = findFollowUpBase(thread.history);
  if (event.kind !== 'message' || event.text !== request.question || !last?.query) return undefined;
  const [before, after] = [last.query, query].map((each) => (each?.kind === 'metric' ? each.query : undefined));
  const change = { before, after, byModel: route !== 'direct' };
  const preference = habitFromCorrection(event.text, change, agent.getAccess(identity).model, language);
  return preference && { preference, about: last.turnId };
}

/** The same in either language, and however it was worded. */
function meaningOf(preference: Preference): string {
  return digest(preferenceTopic(preference), { ...preference, text: '' });
}

function sightingKey(agent: string, personId: string, preference: Preference): string {
  return `habit:${digest(agent, personId, preferenceTopic(preference))}`;
}
