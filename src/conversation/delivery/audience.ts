import type { Access } from '../../access/access.js';
import type { DataExposure } from '../../access/data-exposure.js';
import type { ChatMembers } from '../../access/people/directory.js';
import { anonymousMember, type BotDirectory, type PeopleService } from '../../access/people/people.js';
import type { Identity } from '../../access/people/person.js';
import type { Agent } from '../../agent/agent.js';
import { maySeeProvenance } from '../../agent/provenance/may-see.js';
import type { GroupReaders, Provenance } from '../../agent/provenance/provenance.js';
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
export const audienceTimeoutMs = 3000;
const lookupBatchSize = 8;

/** What a message reveals: data, and all that the prompts behind its words held. */
export interface MessageExposure {
  readonly data?: DataExposure;
  readonly provenance: Provenance;
}

/**
 * The `Access` of everyone who can read the chat, if all of them may see what is exposed. Undefined if someone may
 * not, or if that is unknown.
 */
export function resolveAudienceAccess(
  exposure: MessageExposure,
  audience: ChatAudience,
): Promise<readonly Access[] | undefined> {
  return resolveWithin(audienceTimeoutMs, collectViewerAccess(exposure, audience));
}

async function collectViewerAccess(exposure: MessageExposure, audience: ChatAudience): Promise<Access[] | undefined> {
  const { agent } = audience;
  const chat = await readChat(audience);
  if (!chat) return undefined;
  if (await isForEveryone(exposure, audience)) return [agent.getAccess(anonymousMember)];
  if (chat.open || exposure.provenance.some(({ kind }) => kind === 'private' || kind === 'unknown')) return undefined;

  const viewers: Identity[] = [];
  const views = new Set<Access>();
  for await (const member of identifyMembers(chat.members, audience)) {
    const access = agent.getAccess(member);
    if (member.outsider || (!views.has(access) && !canSeeExposedData(member, exposure.data, audience)))
      return undefined;
    viewers.push(member);
    views.add(access);
  }
  return (await maySeeProvenance(viewers, exposure.provenance, audience)) ? [...views] : undefined;
}

/** Whether any member of the organisation may see it. */
export async function isForEveryone(
  { data, provenance }: MessageExposure,
  audience: Pick<ChatAudience, 'agent' | 'asker'>,
): Promise<boolean> {
  return (
    canSeeExposedData(anonymousMember, data, audience) && maySeeProvenance([anonymousMember], provenance, audience)
  );
}

/**
 * The readers to build a prompt for. Undefined if no answer can go to this chat. Members are looked up only once
 * something is not for everyone, and the reply's own check then finds them in the cache.
 */
export async function resolveGroupReaders(
  audience: ChatAudience,
  isThreadReply: boolean,
): Promise<GroupReaders | undefined> {
  const chat = await resolveWithin(audienceTimeoutMs, readChat(audience));
  if (!chat) return undefined;
  const everyone = [anonymousMember];
  const { agent } = audience;
  // Other agents and tools have rules of their own.
  const hasOnlyGrants = !agent.otherSources && Object.keys(agent.config.tools).length === 0;
  async function listViewers(members: readonly string[]): Promise<Identity[]> {
    const viewers: Identity[] = [];
    for await (const member of identifyMembers(members, audience)) {
      // Nobody has less than this member, so the others need no look-up.
      if (hasOnlyGrants && agent.getAccess(member) === agent.getAccess(anonymousMember)) return everyone;
      viewers.push(member);
    }
    return viewers;
  }
  let viewers: Promise<Identity[] | undefined> | undefined;
  return {
    isThreadReply,
    async maySee(provenance) {
      if (await maySeeProvenance(everyone, provenance, audience)) return true;
      if (chat.open) return false;
      viewers ??= resolveWithin(audienceTimeoutMs, listViewers(chat.members));
      return maySeeProvenance((await viewers) ?? everyone, provenance, audience);
    },
  };
}

/** Undefined if the chat has outsiders, or cannot be read. */
export async function readChat({
  people,
  source,
  chatId,
}: Pick<ChatAudience, 'people' | 'source' | 'chatId'>): Promise<ChatMembers | undefined> {
  const chat = await people.chat(source, chatId).catch(() => undefined);
  return chat?.hasOutsiders ? undefined : chat;
}

export async function* identifyMembers(
  ids: readonly string[],
  { people, source }: Pick<ChatAudience, 'people' | 'source'>,
): AsyncGenerator<Identity> {
  for (let from = 0; from < ids.length; from += lookupBatchSize) {
    const batch = await Promise.all(ids.slice(from, from + lookupBatchSize).map((id) => people.identify(source, id)));
    for (const { identity } of batch) yield identity;
  }
}

/** A viewer may see the data if adding the asker's grants to their own would not change what they get. */
function canSeeExposedData(
  identity: Identity,
  exposure: DataExposure | undefined,
  { agent, asker }: Pick<ChatAudience, 'agent' | 'asker'>,
): boolean {
  if (!exposure) return true;
  const [viewer, merged] = [agent.getAccess(identity), agent.getAccess(identity, asker)];
  // An analysis that ran no statement was still written from the asker's view of the data.
  if (exposure === 'view' || exposure.length === 0) return viewer.fingerprint === merged.fingerprint;
  return exposure.every(({ sql, authorship }) =>
    ignoreProblem(() => viewer.guard(sql, authorship).text === merged.guard(sql, authorship).text),
  );
}
