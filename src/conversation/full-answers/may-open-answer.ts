import type { PeopleService } from '../../access/people/people.js';
import type { Identity } from '../../access/people/person.js';
import type { Agent } from '../../agent/agent.js';
import { mayUseAgent } from '../../agent/agent-config.js';
import { maySeeProvenance } from '../../agent/provenance/may-see.js';
import type { PromptSource, Provenance } from '../../agent/provenance/provenance.js';
import type { Log } from '../../base/log.js';
import { Problem } from '../../base/problem.js';
import { type BotChannels, botDirectorySource } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { listBoundAgents } from '../handlers/chat-binding.js';
import { requireOpenableFiles } from '../sources/document-access.js';
import type { FullAnswer } from './full-answer.js';

export interface FullAnswerServices {
  readonly getConfig: () => ConversationConfig;
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly log: Log;
}

/**
 * Whether this person is in the card's audience, and their grants as they are now cover all that went into the answer.
 * `viewerId` is their id on the answer's bot. What cannot be looked up counts against them.
 */
export async function mayOpenAnswer(
  services: FullAnswerServices,
  answer: FullAnswer,
  viewerId: string,
): Promise<boolean> {
  const { bot, homeChat, reply } = answer;
  if (!services.channels.has(bot)) return false;
  const source = botDirectorySource(services.channels, bot);
  const { identity: viewer, uncertain } = await services.people.identify(source, viewerId);
  if (uncertain || viewer.outsider) return false;

  const isAsker = viewerId === answer.asker.id;
  const isIn = (chatId: string): Promise<boolean | undefined> =>
    services.people.chat(source, chatId).then(
      ({ members, open }) => open || members.includes(viewerId),
      () => undefined,
    );
  // Unknown membership is one of the reasons why the asker gets an answer privately.
  if (
    isAsker
      ? homeChat.isGroup && (await isIn(homeChat.id)) === false
      : !(answer.shownIn && (await isIn(answer.shownIn)))
  )
    return false;

  const turn = { bot, id: reply.traceId };
  const agent = await openAnswerAgent(services, answer, viewer, await listBoundAgents(services, { turn }, homeChat.id));
  if (!agent) return false;
  try {
    await requireOpenableFiles(services, { turn, identity: viewer }, answer.documents, { fresh: false });
  } catch (error) {
    if (error instanceof Problem) return false;
    throw error;
  }
  const hasSameGrants = agent.getAccess(viewer).fingerprint === answer.asker.fingerprint;
  const provenance = isAsker ? sourcesForAsker(answer.provenance, hasSameGrants) : answer.provenance;
  const { identity: asker } = await services.people.identify(source, answer.asker.id);
  return maySeeProvenance([viewer], provenance, { agent, asker });
}

/**
 * Undefined unless the chat is still bound to every agent that was read, and the viewer may use them. Where every
 * query needs approval, only the asker has it.
 */
async function openAnswerAgent(
  { getConfig, getAgent }: FullAnswerServices,
  answer: FullAnswer,
  viewer: Identity,
  bound: readonly string[],
): Promise<Agent | undefined> {
  const others = [...new Set(answer.provenance.flatMap((source) => (source.kind === 'agent' ? [source.agent] : [])))];
  const isOffered = (name: string): boolean => {
    const config = getConfig().agents[name];
    if (!config || !bound.includes(name) || !mayUseAgent(viewer, config)) return false;
    return viewer.id === answer.asker.id || !config.approval.when.includes('always');
  };
  if (![answer.agent, ...others].every(isOffered)) return undefined;
  const otherSources = new Map(await Promise.all(others.map(async (name) => [name, await getAgent(name)] as const)));
  return { ...(await getAgent(answer.agent)), otherSources };
}

/** The asker may see their own words, and the personal data that was approved for them. */
function sourcesForAsker(provenance: Provenance, hasSameGrants: boolean): Provenance {
  const approved = <Source extends PromptSource>(source: Source): Source =>
    source.kind === 'rows' ? { ...source, personal: false } : source;
  return provenance.flatMap((source): Provenance => {
    if (source.kind === 'agent')
      return source.source?.kind === 'private' ? [] : [{ ...source, source: source.source && approved(source.source) }];
    if (source.kind === 'knowledge' || source.kind === 'tool') return [source];
    return hasSameGrants || source.kind === 'private' ? [] : [approved(source)];
  });
}
