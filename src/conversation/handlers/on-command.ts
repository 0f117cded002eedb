import type { PeopleService } from '../../access/people/people.js';
import { emptyHistory } from '../../agent/history.js';
import { Problem } from '../../base/problem.js';
import type { Models } from '../../llm/models.js';
import { type ChatCommand, parseBindNames } from '../../matcher/commands.js';
import type { BotChannels } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import type { PostedCard } from '../delivery/outbox-item.js';
import type { ThreadContext } from '../memory/thread-context.js';
import { listSchedules } from '../schedules/schedule-list.js';
import type { Services } from '../services.js';
import {
  createReply,
  endWithMessage,
  endWithPrivateMessage,
  isAdmin,
  noReply,
  requireAdmin,
  type TurnContext,
  type TurnResult,
} from '../turn-context.js';
import { filterOfferedAgents, listBoundAgents, requireOfferedAgents } from './chat-binding.js';
import { forgetPreferences, listPreferences } from './on-preference.js';
import { sendSignInLink } from './on-sign-in.js';

interface CommandServices {
  readonly getConfig: () => ConversationConfig;
  readonly getModels: () => Models;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly createSignInLink: Services['createSignInLink'];
}

interface BindChatServices {
  readonly getConfig: () => ConversationConfig;
  readonly store: ConversationStore;
  readonly channels: BotChannels;
}

export async function onCommand(
  services: CommandServices,
  context: TurnContext,
  command: ChatCommand,
  text: string,
  threadContext: ThreadContext,
): Promise<TurnResult> {
  const { turn } = context;
  const config = services.getConfig();
  const where = { bot: turn.bot, chatId: turn.event.chatId };
  const audit = { action: command };
  if (command === 'whoami') return showIdentity(services.getConfig, context);
  if (command === 'console' || command === 'sign_in') return sendSignInLink(services, context, command);
  if (command === 'schedules') return listSchedules(services.store, context);
  if (command === 'preferences') return listPreferences(services, context, threadContext);
  if (command === 'forget' || command === 'forget_all')
    return forgetPreferences(services, context, command === 'forget_all', threadContext);
  // The inbox has stopped the sender's turns already, and each of them says so.
  if (command === 'stop' && turn.event.kind === 'message')
    return threadContext.own?.stopped
      ? noReply
      : endWithMessage(context, { kind: 'notice', topic: 'nothing_running' }, audit);
  if (command === 'start_over' || command === 'stop') {
    return {
      ...endWithMessage(context, { kind: 'notice', topic: 'started_over' }, audit),
      memory: { ...emptyHistory, agent: '', homeChat: where.chatId },
    };
  }
  if (command === 'status') {
    const offered = await requireOfferedAgents(services, context, { others: [] });
    const bound = (await services.store.bindings.list(where)).length > 0;
    const agent = offered.join(', ');
    const datasource = offered.map((name) => config.agents[name]?.datasource ?? '').join(', ');
    return endWithMessage(
      context,
      { kind: 'status', agent, datasource, bound, hasModel: services.getModels().has('sql') },
      audit,
    );
  }
  if (command === 'unbind') return bindChat(services, context, []);

  requireAdmin(services.getConfig, context);
  const agents = Object.keys(config.agents);
  const typed = parseBindNames(text);
  const named = typed.map((name) => agents.find((agent) => agent.toLowerCase() === name) ?? name);
  // One name that is not known gets the buttons. Among several, it is reported.
  if (named.length > 1 || named.some((name) => agents.includes(name))) return bindChat(services, context, named);
  const choices = Object.entries(config.agents).map(
    ([agent, { datasource }]) => ({ kind: 'bind', agent, datasource }) as const,
  );
  return endWithMessage(context, { kind: 'notice', topic: 'pick_agent' }, audit, choices);
}

/** Binds the chat to these agents, or with none unbinds it. `picker` is the card on which the agent was picked. */
export async function bindChat(
  services: BindChatServices,
  context: TurnContext,
  agents: readonly string[],
  picker?: PostedCard,
): Promise<TurnResult> {
  requireAdmin(services.getConfig, context);
  const { turn } = context;
  const unknown = agents.find((name) => !Object.hasOwn(services.getConfig().agents, name));
  if (unknown) throw new Problem('agent_unknown', { name: unknown });
  const { chatId } = turn.event;
  await services.store.transaction((store) => store.bindings.replace({ bot: turn.bot, chatId }, agents));
  const subject = (await listBoundAgents(services, context, chatId)).join(', ') || undefined;
  const isBinding = agents.length > 0;
  const notice = { kind: 'notice', topic: isBinding ? 'bound' : 'unbound', subject } as const;
  const turnResult = endWithMessage(context, notice, {
    action: isBinding ? 'bind' : 'unbind',
    ...(agents.length > 1 ? { question: agents.join(', ') } : { agent: agents[0] }),
  });
  return picker
    ? {
        ...turnResult,
        outboxItems: [
          { kind: 'update', bot: turn.bot, about: turn.id, message: picker, reply: createReply(context, notice) },
        ],
      }
    : turnResult;
}

export async function onJoin(services: BindChatServices, context: TurnContext): Promise<TurnResult> {
  const bound = await listBoundAgents(services, context, context.turn.event.chatId);
  const subject = filterOfferedAgents(bound, services.getConfig(), context).join(', ') || undefined;
  if (bound.length > 0 && !subject) return noReply;
  if (context.place.direct) {
    if (context.identity.outsider || !subject) return noReply;
    const examples = { kind: 'ask', text: context.language === 'en' ? 'help' : '帮助' } as const;
    return endWithMessage(context, { kind: 'notice', topic: 'welcome_direct', subject }, { action: 'join' }, [
      examples,
    ]);
  }
  return endWithMessage(
    context,
    { kind: 'notice', topic: subject ? 'welcome' : 'welcome_unbound', subject },
    { action: 'join' },
  );
}

/** A person's groups are private, so in a group chat the reply is sent privately. */
function showIdentity(getConfig: () => ConversationConfig, context: TurnContext): TurnResult {
  const { identity, uncertain, turn } = context;
  const { name, email, memberOf, groups, outsider } = identity;
  const content = {
    kind: 'whoami',
    id: turn.event.senderId,
    name,
    email,
    memberOf,
    groups: Object.keys(groups),
    admin: isAdmin(getConfig, context),
    outsider,
    uncertain,
  } as const;
  return endWithPrivateMessage(context, content, { action: 'whoami' });
}
