import type { Access } from '../../access/access.js';
import type { DataExposure } from '../../access/data-exposure.js';
import { anonymousMember, type BotDirectory, type PeopleService } from '../../access/people/people.js';
import type { Identity } from '../../access/people/person.js';
import type { Agent } from '../../agent/agent.js';
import { ignoreProblem } from '../../base/problem.js';
import { resolveWithin } from '../../base/resolve-within.js';

export interface ChatAudience {
  readonly agent: Agent;
  readonly asker: Identity;
  readonly people: PeopleService;
  readonly source: BotDirectory;
  readonly chatId: string;
}

/**
 * After this time the answer is sent privately. The lookups continue and fill the cache, so the next answer can go to
 * the group.
 */
const audienceTimeoutMs = 3000;
const lookupBatchSize = 8;

/**
 * The `Access` of everyone who can read the chat, if all of them may see the exposed data. Undefined if someone may
 * not, or if that is unknown.
 */
export function resolveAudienceAccess(
  exposure: DataExposure,
  audience: ChatAudience,
): Promise<readonly Access[] | undefined> {
  return resolveWithin(audienceTimeoutMs, collectViewerAccess(exposure, audience));
}

async function collectViewerAccess(
  exposure: DataExposure,
  { agent, asker, people, source, chatId }: ChatAudience,
): Promise<Access[] | undefined> {
  const chat = await people.chat(source, chatId).catch(() => undefined);
  if (!chat || chat.hasOutsiders) return undefined;
  const canSee = (viewer: Identity): boolean => canSeeExposedData(viewer, exposure, { agent, asker });
  if (canSee(anonymousMember)) return [agent.getAccess(anonymousMember)];
  if (chat.open) return undefined;

  const views = new Set<Access>();
  for (let from = 0; from < chat.members.length; from += lookupBatchSize) {
    const batch = await Promise.all(
      chat.members.slice(from, from + lookupBatchSize).map((id) => people.identify(source, id)),
    );
    for (const { identity } of batch) {
      if (identity.outsider || (!views.has(agent.getAccess(identity)) && !canSee(identity))) return undefined;
      views.add(agent.getAccess(identity));
    }
  }
  return [...views];
}

/** A viewer may see the data if adding the asker's grants to their own would not change what they get. */
export function canSeeExposedData(
  identity: Identity,
  exposure: DataExposure,
  { agent, asker }: Pick<ChatAudience, 'agent' | 'asker'>,
): boolean {
  const [viewer, merged] = [agent.getAccess(identity), agent.getAccess(identity, asker)];
  // An analysis that ran no statement was still written from the asker's view of the data.
  if (exposure === 'view' || exposure.length === 0) return viewer.fingerprint === merged.fingerprint;
  return exposure.every(({ sql, authorship }) =>
    ignoreProblem(() => viewer.guard(sql, authorship).text === merged.guard(sql, authorship).text),
  );
}
