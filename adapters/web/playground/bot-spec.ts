import { anonymousMember } from '../../../src/access/people/people.js';
import type { Agent } from '../../../src/agent/agent.js';
import { suggestDirectQuestions } from '../../../src/agent/suggestions.js';
import type { Workspace } from '../../../src/app/workspace/workspace.js';
import { botDirectorySource } from '../../../src/conversation/bot-channel.js';
import { sampleRoleId, webBot } from '../../../src/conversation/web-bot.js';
import { calendarAt } from '../../../src/text/periods/calendar.js';
import type { BotSpec } from '../../shared/bot-manager.js';
import type { EmployeeLoginServices } from '../employee-login.js';
import type { OperatorLogin } from '../operator-login.js';
import { createPlaygroundAdapter } from './adapter.js';
import { parsePlaygroundChatId } from './chats.js';
import { employeeOptions, listBotAgents } from './employees.js';
import type { PlaygroundOptions } from './options.js';

interface PlaygroundServices extends EmployeeLoginServices {
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly workspace: Pick<Workspace, 'fileConfig'>;
}

/** Describes the playground for the current config: its sample roles, plus a plain member of `everyone`. */
export function playgroundBotSpec(services: PlaygroundServices, login: OperatorLogin): BotSpec {
  const { getConfig, getAgent, people, workspace, store, now } = services;
  const { playground, agents: configuredAgents } = getConfig();
  // The file cannot name an agent that was made in the console, so its list limits only its own agents.
  const fileAgents = workspace.fileConfig().agents;
  const agents = [
    ...(playground.agents ?? Object.keys(fileAgents)),
    ...Object.keys(configuredAgents).filter((name) => !Object.hasOwn(fileAgents, name)),
  ];
  const roles = [
    ...Object.entries(playground.roles).map(([label, email]) => ({
      label,
      person: { id: sampleRoleId(email), name: label, email, memberOf: [], outsider: false },
    })),
    {
      label: { en: 'Any employee', 'zh-CN': '普通员工' },
      person: { ...anonymousMember, id: sampleRoleId('anyone'), name: 'Any employee' },
    },
  ];

  const starters: PlaygroundOptions['starters'] = async (name, personId, language) => {
    const agent = await getAgent(name);
    const { identity } = await people.identify(botDirectorySource(services.channels, webBot), personId);
    const reader = await agent.getReader(identity);
    const values = agent.catalog.valuesFor(agent.getValueSampler(identity));
    return suggestDirectQuestions({ language }, { reader, values, calendar: calendarAt(now(), getConfig()) });
  };
  return {
    name: webBot,
    settings: { agents, roles },
    defaultAgent: (chatId) => {
      const { agent = '', bot } = parsePlaygroundChatId(chatId) ?? {};
      return agent && (!bot || listBotAgents(getConfig(), bot).includes(agent)) ? agent : undefined;
    },
    open: async (context) =>
      createPlaygroundAdapter(context, {
        ...employeeOptions(services),
        login,
        store,
        operator: { roles, agents },
        starters,
        keepFilesMs: () => getConfig().keep.results,
        now,
      }),
  };
}
