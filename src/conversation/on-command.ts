import { isAmong } from '../access/person.js';
import { oneTimeLink } from '../admin/sign-in.js';
import { noHistory } from '../agent/history.js';
import { Problem } from '../problem.js';
import { agentNameIn, agentOfChat } from './binding.js';
import type { Command } from './command.js';
import type { Posted } from './letter.js';
import type { Lineage } from './memory.js';
import { forget, recall } from './on-preference.js';
import { listSchedules } from './on-schedule.js';
import {
  auditOf,
  type Ending,
  isAdmin,
  mainLetter,
  privateLetters,
  replyOf,
  requireAdmin,
  say,
  silence,
  type Visit,
} from './visit.js';

/** What people tell the bot itself. */
export async function onCommand(visit: Visit, command: Command, text: string, lineage: Lineage): Promise<Ending> {
  const { desk, turn } = visit;
  const config = desk.workspace.config();
  const where = { bot: turn.bot, chatId: turn.event.chatId };
  const audit = { action: command };
  if (command === 'whoami') return whoami(visit);
  if (command === 'console') return signIn(visit);
  if (command === 'schedules') return listSchedules(visit);
  if (command === 'preferences') return recall(visit, lineage);
  if (command === 'forget' || command === 'forget_all') return forget(visit, command === 'forget_all', lineage);
  // The inbox has stopped the sender's turns already, and each of them says so.
  if (command === 'stop' && turn.event.kind === 'message')
    return lineage.own?.stopped ? silence : say(visit, { kind: 'notice', topic: 'nothing_running' }, audit);
  if (command === 'start_over' || command === 'stop') {
    return {
      ...say(visit, { kind: 'notice', topic: 'started_over' }, audit),
      memory: { ...noHistory, agent: '', homeChat: where.chatId },
    };
  }
  if (command === 'status') {
    const agent = await agentNameIn(visit, where.chatId);
    const bound = (await desk.store.bindings.of(where)) !== undefined;
    const datasource = config.agents[agent]?.datasource ?? '';
    return say(
      visit,
      { kind: 'status', agent, datasource, bound, hasModel: desk.workspace.models().has('sql') },
      audit,
    );
  }
  if (command === 'unbind') return bind(visit, undefined);

  requireAdmin(visit);
  const agents = Object.keys(config.agents);
  const named = agents.find((agent) => agent.toLowerCase() === text.trim().split(/\s+/)[1]?.toLowerCase());
  if (named) return bind(visit, named);
  const choices = Object.entries(config.agents).map(
    ([agent, { datasource }]) => ({ kind: 'bind', agent, datasource }) as const,
  );
  return say(visit, { kind: 'notice', topic: 'pick_agent' }, audit, choices);
}

/** Binds the chat to an agent, or unbinds it. `picker` is the card on which the agent was picked. */
export async function bind(visit: Visit, agent: string | undefined, picker?: Posted): Promise<Ending> {
  requireAdmin(visit);
  const { desk, turn } = visit;
  if (agent && !desk.workspace.config().agents[agent])
    throw new Problem('bad_request', `There is no agent "${agent}".`);
  await desk.store.bindings.set({ bot: turn.bot, chatId: turn.event.chatId }, agent);
  const subject = await agentOfChat(visit, turn.event.chatId);
  const notice = { kind: 'notice', topic: agent ? 'bound' : 'unbound', subject } as const;
  const ending = say(visit, notice, { action: agent ? 'bind' : 'unbind', agent });
  return picker
    ? {
        ...ending,
        letters: [{ kind: 'update', bot: turn.bot, about: turn.id, message: picker, reply: replyOf(visit, notice) }],
      }
    : ending;
}

export async function onJoin(visit: Visit): Promise<Ending> {
  const subject = await agentOfChat(visit, visit.turn.event.chatId);
  if (visit.place.direct) {
    if (visit.identity.outsider || !subject) return silence;
    const examples = { kind: 'ask', text: visit.language === 'en' ? 'help' : '帮助' } as const;
    return say(visit, { kind: 'notice', topic: 'welcome_direct', subject }, { action: 'join' }, [examples]);
  }
  return say(visit, { kind: 'notice', topic: subject ? 'welcome' : 'welcome_unbound', subject }, { action: 'join' });
}

/** Someone's groups are their own business, so in a group chat this goes to them privately. */
function whoami(visit: Visit): Ending {
  const { identity, uncertain, turn, place } = visit;
  const { name, email, memberOf, groups, outsider } = identity;
  const content = {
    kind: 'whoami',
    id: turn.event.senderId,
    name,
    email,
    memberOf,
    groups: Object.keys(groups),
    admin: isAdmin(visit),
    outsider,
    uncertain,
  } as const;
  const ending = say(visit, content, { action: 'whoami' });
  return place.direct ? ending : { ...ending, letters: privateLetters(visit, replyOf(visit, content)) };
}

/** Approvers get in too, to the pages for their agents. The link is not for a group's eyes. */
async function signIn(visit: Visit): Promise<Ending> {
  const { identity, desk, place, turn } = visit;
  const approvers = Object.values(desk.workspace.config().agents).flatMap(({ approval }) => approval.approvers);
  if (!isAmong(identity, approvers)) requireAdmin(visit);
  // A key acts as its person for data, not for the console.
  if (turn.bot === 'api') throw new Problem('not_admin', 'Ask for the console in a chat.');
  const reply = {
    ...replyOf(visit, { kind: 'sign_in', url: await oneTimeLink(desk, identity) }),
    restricted: true,
  };
  return {
    letters: place.direct ? [mainLetter(visit, reply)] : privateLetters(visit, reply),
    audit: auditOf(visit, { action: 'console', outcome: 'sign_in' }),
  };
}
