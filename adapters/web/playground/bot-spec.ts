import { anonymousMember } from '../../../src/access/people/people.js';
import { suggestDirectQuestions } from '../../../src/agent/suggestions.js';
import type { Runtime } from '../../../src/app/runtime/runtime.js';
import { botDirectorySource } from '../../../src/conversation/services.js';
import { calendarAt } from '../../../src/text/periods/calendar.js';
import type { BotSpec } from '../../shared/bot-manager.js';
import type { OperatorLogin } from '../operator-login.js';
import { createPlaygroundAdapter } from './adapter.js';
import { agentFromPlaygroundChatId } from './chats.js';
import type { PlaygroundOptions } from './options.js';

/** Describes the playground for the current config: its sample roles, plus a plain member of `everyone`. */
export function playgroundBotSpec(runtime: Runtime, login: OperatorLogin): BotSpec {
  const { workspace, people, now } = runtime;
  const { playground, agents: configuredAgents } = workspace.config();
  const agents = playground.agents ?? Object.keys(configuredAgents);
  const roles = [
    ...Object.entries(playground.roles).map(([label, email]) => ({
      label,
      person: { id: `web:user:${email}`, name: label, email, memberOf: [], outsider: false },
    })),
    {
      label: { en: 'Any employee', 'zh-CN': '普通员工' },
      person: { ...anonymousMember, id: 'web:user:anyone', name: 'Any employee' },
    },
  ];

  const starters: PlaygroundOptions['starters'] = async (name, personId, language) => {
    const agent = await workspace.agent(name);
    const { identity } = await people.identify(botDirectorySource(runtime, 'web'), personId);
    const reader = agent.getValueSampler(identity);
    return suggestDirectQuestions(
      { language },
      { reader, values: agent.catalog.valuesFor(reader), calendar: calendarAt(now(), workspace.config()) },
    );
  };
  return {
    name: 'web',
    settings: { agents, roles },
    defaultAgent: agentFromPlaygroundChatId,
    open: async (context) => createPlaygroundAdapter(context, { login, roles, agents, starters, now }),
  };
}
