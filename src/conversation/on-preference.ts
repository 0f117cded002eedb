import { refuseBlocked } from '../agent/steps/screen.js';
import { mostPreferences, preferenceFrom, preferencesOf } from '../learning/preferences.js';
import { Problem } from '../problem.js';
import { agentNameIn, homeChatOf } from './binding.js';
import type { Lineage } from './memory.js';
import { type Ending, privateLetters, replyOf, say, type Visit } from './visit.js';

export async function remember(visit: Visit, text: string, lineage: Lineage): Promise<Ending> {
  const { desk, turn, identity } = visit;
  const agent = await desk.workspace.agent(await agentNameIn(visit, homeChatOf(visit, lineage)));
  refuseBlocked(text, agent.config);
  const last = lineage.own?.state?.query;
  const preference = preferenceFrom(
    text,
    agent.accessOf(identity).model,
    last?.kind === 'metric' ? last.query : undefined,
  );
  if (!preference.swap && !desk.workspace.models().has('sql')) {
    throw new Problem(
      'bad_request',
      'With no model, I can only remember which metric a word means: "remember that by revenue I mean net revenue".',
    );
  }
  const preferences = preferencesOf(desk.store, agent.name, turn.event.senderId);
  const others = (await preferences.all()).filter(
    (each) => each.text !== text && !(each.swap && each.swap.from === preference.swap?.from),
  );
  if (others.length >= mostPreferences)
    throw new Problem(
      'bad_request',
      `I remember ${mostPreferences} things for each person; say "forget everything" to begin again.`,
    );
  await preferences.replace([...others, preference]);
  return say(
    visit,
    { kind: 'notice', topic: 'remembered', subject: text },
    { action: 'remember', agent: agent.name, question: text },
  );
}

/** Forgets the latest preference, or all of them. */
export async function forget(visit: Visit, all: boolean, lineage: Lineage): Promise<Ending> {
  const agent = await agentNameIn(visit, homeChatOf(visit, lineage));
  const preferences = preferencesOf(visit.desk.store, agent, visit.turn.event.senderId);
  const known = await preferences.all();
  await preferences.replace(all ? [] : known.slice(0, -1));
  return tell(visit, 'forgotten', all ? known : known.slice(-1), { action: 'forget', agent });
}

export async function recall(visit: Visit, lineage: Lineage): Promise<Ending> {
  const agent = await agentNameIn(visit, homeChatOf(visit, lineage));
  const known = await preferencesOf(visit.desk.store, agent, visit.turn.event.senderId).all();
  return tell(visit, 'recalled', known, { action: 'preferences', agent });
}

function tell(
  visit: Visit,
  topic: 'forgotten' | 'recalled',
  preferences: readonly { text: string }[],
  audit: { action: string; agent: string },
): Ending {
  const subject = preferences.map(({ text }) => text).join('; ');
  const notice = { kind: 'notice', topic, subject } as const;
  const ending = say(visit, notice, audit);
  // It may have been said in private.
  return visit.place.direct || !subject
    ? ending
    : { ...ending, letters: privateLetters(visit, replyOf(visit, notice)) };
}
