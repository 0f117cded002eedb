import { setTimeout as sleep } from 'node:timers/promises';
import { unlessRefused } from '../problem.js';
import type { Agent } from '../workspace/agent.js';
import type { Access, Authorship } from './access.js';
import { anyone, type People, type Source } from './people.js';
import type { Identity } from './person.js';

export interface Statement {
  readonly sql: string;
  readonly authorship: Authorship;
}

/** What a message gives away: the rows of some statements, or anything in the asker's view of the data. */
export type Exposure = readonly Statement[] | 'view';

export interface Gathering {
  readonly agent: Agent;
  readonly asker: Identity;
  readonly people: People;
  readonly source: Source;
  readonly chatId: string;
}

/** Past this, the answer goes to the asker privately; the look-ups go on, so the next one can go to the group. */
const patienceMs = 3000;
const lookUpsAtOnce = 8;

/**
 * The views of those who can read a chat, if each of them could have got what the message exposes. Nothing if anyone
 * could not, or if that cannot be known.
 */
export async function audienceFor(exposure: Exposure, gathering: Gathering): Promise<readonly Access[] | undefined> {
  const waiting = new AbortController();
  try {
    return await Promise.race([viewers(exposure, gathering), sleep(patienceMs, undefined, { signal: waiting.signal })]);
  } finally {
    waiting.abort();
  }
}

async function viewers(
  exposure: Exposure,
  { agent, asker, people, source, chatId }: Gathering,
): Promise<Access[] | undefined> {
  const chat = await people.chat(source, chatId).catch(() => undefined);
  if (!chat || chat.hasOutsiders) return undefined;
  const covers = (viewer: Identity): boolean => couldGet(viewer, exposure, { agent, asker });
  if (covers(anyone)) return [agent.accessOf(anyone)];
  if (chat.open) return undefined;

  const views = new Set<Access>();
  for (let from = 0; from < chat.members.length; from += lookUpsAtOnce) {
    const batch = await Promise.all(
      chat.members.slice(from, from + lookUpsAtOnce).map((id) => people.identify(source, id)),
    );
    for (const { identity } of batch) {
      if (identity.outsider || (!views.has(agent.accessOf(identity)) && !covers(identity))) return undefined;
      views.add(agent.accessOf(identity));
    }
  }
  return [...views];
}

/** A viewer could have got the same if being given the asker's grants as well would change nothing for them. */
export function couldGet(
  identity: Identity,
  exposure: Exposure,
  { agent, asker }: Pick<Gathering, 'agent' | 'asker'>,
): boolean {
  const [viewer, joined] = [agent.accessOf(identity), agent.accessOf(identity, asker)];
  // An analysis that ran no statement was written from the asker's view all the same.
  if (exposure === 'view' || exposure.length === 0) return viewer.fingerprint === joined.fingerprint;
  return exposure.every(({ sql, authorship }) =>
    unlessRefused(() => viewer.guard(sql, authorship).text === joined.guard(sql, authorship).text),
  );
}
