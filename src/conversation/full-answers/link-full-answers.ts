import type { Agent } from '../../agent/agent.js';
import { rowSources, viewSources } from '../../agent/provenance/list-sources.js';
import type { Provenance } from '../../agent/provenance/provenance.js';
import type { GraphRun } from '../../agent/run-graph.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { OutboxItem, SendItem, UpdateItem } from '../delivery/outbox-item.js';
import { outcomeExposure } from '../delivery/outcome-exposure.js';
import type { TurnContext } from '../turn-context.js';
import type { Upload } from '../uploads.js';
import { webBot } from '../web-bot.js';
import { type FullAnswer, fullAnswerPath } from './full-answer.js';

interface AnsweredQuestion {
  readonly agent: Agent;
  readonly state: GraphRun['state'];
  readonly homeChat: string;
  readonly upload?: Upload;
}

/** Gives each card that has more to show a link to its own page, and returns what those pages need stored. */
export function linkFullAnswers(
  { server }: ConversationConfig,
  { turn, identity, place }: TurnContext,
  { agent, state, homeChat, upload }: AnsweredQuestion,
  items: readonly OutboxItem[],
): { outboxItems: readonly OutboxItem[]; fullAnswers: FullAnswer[] } {
  const fullAnswers: FullAnswer[] = [];
  if (turn.event.kind === 'call' || (!server.url && turn.bot !== webBot)) return { outboxItems: items, fullAnswers };
  const access = agent.getAccess(identity);

  function listSources(): Provenance {
    const { data = 'view', provenance = [] } = outcomeExposure(state, agent) ?? {};
    // No grant applies to an uploaded file, so only what came from elsewhere is checked again.
    if (upload) return provenance.filter(({ kind }) => ['agent', 'knowledge', 'tool', 'unknown'].includes(kind));
    const rows =
      data === 'view' || data.length === 0 ? viewSources(access) : data.flatMap((each) => rowSources(each, access));
    return [...rows, ...provenance];
  }

  function link<Item extends SendItem | UpdateItem>(item: Item): Item {
    const { reply } = item;
    const { content } = reply;
    if (content.kind !== 'analysis' && !(content.kind === 'answer' && content.result.rows.length > 1)) return item;
    const to = item.kind === 'send' ? item.place : item.message.place;
    fullAnswers.push({
      reply: { ...reply, content, actions: [] },
      bot: turn.bot,
      agent: agent.name,
      asker: { id: turn.event.senderId, fingerprint: access.fingerprint },
      homeChat: { id: homeChat, isGroup: !place.direct || (homeChat !== place.chatId && turn.bot !== webBot) },
      shownIn: to.kind === 'chat' && !to.direct ? to.chatId : undefined,
      provenance: listSources(),
      documents: upload?.files.filter(({ linked }) => linked) ?? [],
    });
    const path = fullAnswerPath(reply.id);
    return { ...item, reply: { ...reply, fullUrl: turn.bot === webBot ? path : new URL(path, server.url).href } };
  }

  const outboxItems = items.map((item): OutboxItem => {
    if (item.kind === 'private_reply') return { ...item, private: link(item.private) };
    return item.kind === 'send' || item.kind === 'update' ? link(item) : item;
  });
  return { outboxItems, fullAnswers };
}
